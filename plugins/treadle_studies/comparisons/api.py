from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle_studies.access import comparison_for
from treadle_studies.comparisons import lifecycle
from treadle_studies.schemas import Listed, listed
from treadle_studies.science.designs import BotDesign

router = Router()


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
