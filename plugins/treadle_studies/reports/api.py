from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from treadle.sdk.people import Request
from treadle_studies.access import study_for
from treadle_studies.reports import exports

router = Router()


@router.get("/{uuid:study_id}/export")
def export(request: Request, study_id: UUID, to: exports.Format = "csv", awaited: bool = False) -> HttpResponse:
    """With `awaited`, pieces that are still blinded get rows too, with only their task and text."""
    return exports.export(study_for(request.user, study_id), to, awaited)
