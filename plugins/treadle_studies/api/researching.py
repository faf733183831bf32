from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse
from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_competitions.sdk.teams import organised_by
from treadle_studies import entrants, exports, imitators, schemas, seats, studies
from treadle_studies.access import PLUGIN, comparison_for, study_for
from treadle_studies.designs import BotDesign, Comparison, Imitation
from treadle_studies.models import Study

router = Router()


def _listed(study: Study) -> dict[str, Any]:
    return {"id": str(study.pk), "kind": study.kind, "title": study.title, "url": study.get_absolute_url()}


@router.get("/projects/{uuid:project_id}/studies", response=list[schemas.Listed])
def list_studies(request: Request, project_id: UUID) -> Any:
    project = project_for(request.user, project_id, plugin=PLUGIN)
    return list(map(_listed, Study.objects.filter(project=project).order_by("-created_at")))


@router.post("/projects/{uuid:project_id}/studies", response=schemas.Listed)
def create_comparison(request: Request, project_id: UUID, body: Comparison) -> Any:
    """Its bots start at once. An exported `design` can be sent as it is."""
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    return once(request, lambda: _listed(studies.create(project, request.user, body)))


@router.post("/projects/{uuid:project_id}/turing", response=schemas.Listed)
def create_turing(request: Request, project_id: UUID, body: Imitation) -> Any:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    return once(request, lambda: _listed(imitators.create(project, request.user, body)))


@router.get("/{uuid:study_id}/overview", response=schemas.StudyOut)
def get_study(request: Request, study_id: UUID) -> Any:
    """A comparison's changes are pushed on the topic `study:ID`."""
    study = study_for(request.user, study_id)
    state = {"closed": study.closed, "public_url": study.public_url, "job": study.job_id}
    return _listed(study) | state | {"design": exports.design_of(study), "results": exports.results_json(study)}


@router.delete("/{uuid:study_id}/overview", response=schemas.Url)
def delete_study(request: Request, study_id: UUID) -> schemas.Url:
    """Whoever started a study can delete it, and so can the project's owners."""
    own = study_for(request.user, study_id).created_by_id == request.user.pk
    studies.delete(study := study_for(request.user, study_id, Role.EDITOR if own else Role.OWNER), request.user)
    return schemas.Url(url=reverse("studies:home", args=[study.project_id]))


@router.post("/{uuid:study_id}/bots", response=schemas.Listed)
def add_bot(request: Request, study_id: UUID, body: BotDesign) -> Any:
    study = comparison_for(request.user, study_id)

    def act() -> dict[str, Any]:
        studies.add_bot(study, request.user, body)
        return _listed(study)

    return once(request, act)


@router.post("/{uuid:study_id}/resume", response=schemas.Listed)
def resume(request: Request, study_id: UUID) -> Any:
    """Go on after the study's job was cancelled or failed."""
    studies.resume(study := comparison_for(request.user, study_id), request.user)
    return _listed(study)


@router.post("/{uuid:study_id}/close", response=schemas.Listed)
def close(request: Request, study_id: UUID) -> Any:
    studies.close(study := comparison_for(request.user, study_id), request.user)
    return _listed(study)


@router.post("/{uuid:study_id}/links", response=schemas.Url)
def make_link(request: Request, study_id: UUID, body: schemas.Invitation) -> schemas.Url:
    return schemas.Url(
        url=request.build_absolute_uri(seats.make_link(comparison_for(request.user, study_id), body.role))
    )


@router.delete("/{uuid:study_id}/links", response=schemas.Listed)
def revoke_links(request: Request, study_id: UUID) -> Any:
    (study := comparison_for(request.user, study_id)).links.all().delete()
    return _listed(study)


@router.post("/{uuid:study_id}/seats", response=schemas.Url)
def take_part(request: Request, study_id: UUID, body: schemas.Invitation) -> schemas.Url:
    """An editor of the project needs no link."""
    return schemas.Url(
        url=seats.join(comparison_for(request.user, study_id), request.user, body.role).get_absolute_url()
    )


@router.post("/{uuid:study_id}/publication", response=schemas.Url)
def publish(request: Request, study_id: UUID) -> schemas.Url:
    studies.publish(study := study_for(request.user, study_id, Role.OWNER), request.user, public=True)
    return schemas.Url(url=request.build_absolute_uri(study.public_url))


@router.delete("/{uuid:study_id}/publication", response=schemas.Listed)
def take_back(request: Request, study_id: UUID) -> Any:
    """It works in an archived project too."""
    study = study_for(request.user, study_id)
    project_for(request.user, study.project_id, Role.EDITOR, archived_too=True)
    studies.publish(study, request.user, public=False)
    return _listed(study)


@router.get("/{uuid:study_id}/export")
def export(request: Request, study_id: UUID, to: exports.Format = "csv") -> HttpResponse:
    return exports.export(study_for(request.user, study_id), to)


@router.post("/competitions/{uuid:competition_id}/bots", response=schemas.Url)
def enter_bot(request: Request, competition_id: UUID, body: entrants.EntrantDesign) -> Any:
    """Enter a bot as a team of its own, before writing opens."""
    competition = organised_by(request.user, competition_id)
    project = project_for(request.user, competition.project_id, Role.EDITOR, PLUGIN)

    def act() -> dict[str, str]:
        entrants.enter(project, competition, body)
        return {"url": competition.url}

    return once(request, act)
