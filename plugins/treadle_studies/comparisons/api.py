from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_studies.access import PLUGIN, comparison_for
from treadle_studies.comparisons import lifecycle
from treadle_studies.schemas import Listed, listed
from treadle_studies.science.designs import BotDesign, Comparison

router = Router()


@router.post("/projects/{uuid:project_id}/studies", response=Listed)
def create_comparison(request: Request, project_id: UUID, body: Comparison) -> Any:
    """Its bots start at once. An exported `design` can be sent as it is."""
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    return once(request, lambda: listed(lifecycle.create(project, request.user, body)))


@router.post("/{uuid:study_id}/bots", response=Listed)
def add_bot(request: Request, study_id: UUID, body: BotDesign) -> Any:
    study = comparison_for(request.user, study_id)

    def act() -> dict[str, Any]:
        lifecycle.add_bot(study, request.user, body)
        return listed(study)

    return once(request, act)


@router.post("/{uuid:study_id}/resume", response=Listed)
def resume(request: Request, study_id: UUID) -> Any:
    """Go on after the study's job was cancelled or failed."""
    lifecycle.resume(study := comparison_for(request.user, study_id), request.user)
    return listed(study)


@router.post("/{uuid:study_id}/close", response=Listed)
def close(request: Request, study_id: UUID) -> Any:
    lifecycle.close(study := comparison_for(request.user, study_id), request.user)
    return listed(study)
