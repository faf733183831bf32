from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from treadle.sdk.errors import Refused
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, item_for
from treadle.sdk.text import checked
from treadle_coiner.access import coiner_for, may_remove, player_for
from treadle_coiner.lexicon import exports, schemas, words
from treadle_coiner.models import Word

router = Router()


@router.get("/projects/{uuid:project_id}/lexicon", response=list[schemas.WordOut])
def get_lexicon(
    request: Request, project_id: UUID, q: str = "", order: Literal["word", "votes", "newest"] = "word"
) -> list[Word]:
    """The kept words in whose spelling, definition or example every term of `q` occurs."""
    project = coiner_for(request.user, project_id)
    return words.cards_for(request.user, project, words.lexicon_of(project, request.user, checked(q[:200]), order))


@router.get("/projects/{uuid:project_id}/lexicon.csv")
def export_csv(request: Request, project_id: UUID) -> HttpResponse:
    return exports.as_table(coiner_for(request.user, project_id), "csv")


@router.get("/projects/{uuid:project_id}/lexicon.xlsx")
def export_xlsx(request: Request, project_id: UUID) -> HttpResponse:
    return exports.as_table(coiner_for(request.user, project_id), "xlsx")


@router.get("/projects/{uuid:project_id}/lexicon.json")
def export_json(request: Request, project_id: UUID) -> HttpResponse:
    return exports.as_json(coiner_for(request.user, project_id))


@router.get("/words/{uuid:word_id}", response=schemas.WordOut)
def get_word(request: Request, word_id: UUID) -> Word:
    word = item_for(request.user, words.tallied(Word.objects.all(), request.user), word_id)
    return words.cards_for(request.user, word.project, [word])[0]


@router.patch("/words/{uuid:word_id}", response=schemas.WordOut)
def edit_word(request: Request, word_id: UUID, body: schemas.WordChange) -> Word:
    changes = body.model_dump(exclude={"was", "revision"}, exclude_none=True)
    word = item_for(request.user, Word, word_id, Role.EDITOR)
    words.edit(word, request.user, changes, body.revision, body.was.model_dump(exclude_none=True))
    return get_word(request, word_id)


@router.put("/words/{uuid:word_id}/kept")
def keep_word(request: Request, word_id: UUID, body: schemas.Keeping) -> None:
    """Any editor can add a word to the lexicon. Whoever coined or kept it can take it out, and so can the owners."""
    word = item_for(request.user, Word, word_id, Role.EDITOR)
    if word.kept and not body.kept and not may_remove(request.user, word.project, word):
        raise Refused("Only an owner, or whoever coined or kept this word, can take it out of the lexicon.", 403)
    words.keep(word, request.user, body.kept)


@router.put("/words/{uuid:word_id}/vote", response=schemas.WordOut)
def vote_on_word(request: Request, word_id: UUID, body: schemas.WordVote) -> Word:
    words.vote(player_for(request.user, word_id), request.user, body.value)
    return get_word(request, word_id)
