from uuid import UUID

from django.db import transaction
from ninja import Router, Schema

from treadle.sdk.jobs import JobOut, describe, enqueue, once
from treadle.sdk.projects import Role, item_for, project_for, record_usage
from treadle.sdk.revisions import Revised, check_revision
from treadle_example.counting import count_job, counts_topic
from treadle_example.models import Word

router = Router()


class NewWord(Schema):
    text: str


class Correction(Revised):
    text: str
    letters: int


@router.post("/projects/{uuid:project_id}/words", response=JobOut)
def add_word(request, project_id: UUID, body: NewWord):
    project = project_for(request.user, project_id, Role.EDITOR, "example")

    def add():
        word = Word.objects.create(project=project, created_by=request.user, text=body.text)
        record_usage(request.user, "example", "count", project=project)
        return describe(enqueue(count_job, {"word": word.pk}, user=request.user, project=project))

    return once(request, add)


@router.get("/words/{uuid:word_id}")
def get_word(request, word_id: UUID):
    return {"letters": item_for(request.user, Word, word_id).letters}


@router.put("/words/{uuid:word_id}")
def correct_word(request, word_id: UUID, body: Correction):
    item_for(request.user, Word, word_id, Role.EDITOR)
    with transaction.atomic():
        word = Word.objects.select_for_update().get(pk=word_id)
        check_revision(body.revision, word.revision)
        word.text, word.letters = body.text, body.letters
        word.save()
        counts_topic.publish(word.project_id, "counted")
