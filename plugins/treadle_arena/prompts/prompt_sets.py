"""A project's prompts. Each change is saved as a new version."""

from django.db import transaction

from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
from treadle.sdk.revisions import check_revision
from treadle_arena.models import PromptSet
from treadle_arena.science.prompts import Prompts


def prompts_of(project: Project) -> PromptSet:
    sets = PromptSet.objects.filter(project=project)
    return sets.first() or sets.get_or_create(project=project, number=1, defaults={"fields": Prompts().model_dump()})[0]


@transaction.atomic
def set_prompts(project: Project, user: User, prompts: Prompts, revision: str | None) -> PromptSet:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    latest = prompts_of(project)
    check_revision(revision, latest.revision)
    if latest.prompts == prompts:
        return latest
    log_activity(project, user, "changed the arena's prompts")
    number = latest.number + 1
    return PromptSet.objects.create(project=project, number=number, fields=prompts.model_dump(), created_by=user)
