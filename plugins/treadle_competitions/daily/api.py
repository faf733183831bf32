from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Router

from treadle.sdk.people import Request
from treadle_competitions.access import entry_for
from treadle_competitions.daily import attempts
from treadle_competitions.daily.results import DailyOutcome, outcome_of

router = Router()


@router.get("/daily/entries/{uuid:entry_id}", response=DailyOutcome)
def get_daily_outcome(request: Request, entry_id: UUID) -> DailyOutcome:
    """The day's par and, once your entry has ended and been measured, its result."""
    return outcome_of(request, get_object_or_404(attempts.all_entries(), pk=entry_for(request.user, entry_id).pk))
