"""Adding, publishing and deleting studies of either kind."""

from django.db import transaction

from treadle.sdk.catalogue import CatalogueModel, find_model
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import cancel
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle_arena import sdk as arena
from treadle_competitions.sdk import entries
from treadle_competitions.sdk.science import new_seed
from treadle_studies.access import PLUGIN
from treadle_studies.manage.scorers import unpin
from treadle_studies.models import Reply, Study


def local_model(name: str) -> CatalogueModel:
    if not (model := find_model(name)).is_local:
        raise Refused(entries.NEEDS_LOCAL_MODEL)
    return model


def add_study(project: Project, user: User, kind: Study.Kind, design: dict[str, object], scorer_title: str) -> Study:
    study = Study.objects.create(
        project=project,
        created_by=user,
        kind=kind,
        title=str(design["title"]),
        stored_design=design,
        scorer_title=scorer_title,
        secret=new_seed(),
    )
    log_activity(project, user, f"started the study “{study.title}”", study.get_absolute_url())
    record_usage(user, PLUGIN, "study", project=project, tool=kind)
    return study


@transaction.atomic
def publish(study: Study, user: User, public: bool) -> None:
    if Study.objects.filter(pk=study.pk, published=not public).update(published=public):
        deed = "published" if public else "took back"
        log_activity(study.project, user, f"{deed} the study “{study.title}”", study.get_absolute_url())
    study.published = public


@transaction.atomic
def delete(study: Study, user: User) -> None:
    """Delete a study, with all that was written for it."""
    if study.job:
        cancel(study.job)
    for rung in study.rungs.select_related("version__agent"):
        if rung.version:
            arena.retire(rung.version.agent)
    entries.delete(study.attempts.values_list("entry", flat=True))
    entries.delete(Reply.objects.filter(rung__study=study).values_list("entry", flat=True))
    log_activity(study.project, user, f"deleted the study “{study.title}”")
    unpin(study)
    tournament = study.tournament
    study.delete()
    if tournament:
        arena.delete(tournament, user)
