from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.links import shareable_url
from treadle.sdk.people import Request
from treadle_competitions.sdk.entries import Desk, Move, desk_json
from treadle_studies.access import attempt_for, comparison_for, require_open, seat_for
from treadle_studies.participants import attempts, ratings, schemas, seats
from treadle_studies.participants.work import work_of
from treadle_studies.schemas import Listed, Url, listed

router = Router()


@router.post("/{uuid:study_id}/links", response=Url)
def make_link(request: Request, study_id: UUID, body: schemas.Invitation) -> Url:
    return Url(url=shareable_url(request, seats.make_link(comparison_for(request.user, study_id), body.role)))


@router.delete("/{uuid:study_id}/links", response=Listed)
def revoke_links(request: Request, study_id: UUID) -> Any:
    (study := comparison_for(request.user, study_id)).links.all().delete()
    return listed(study)


@router.post("/{uuid:study_id}/seats", response=Url)
def take_part(request: Request, study_id: UUID, body: schemas.NewSeat) -> Url:
    """Take a seat in the study as an editor of its project, who needs no link."""
    return Url(
        url=seats.join(comparison_for(request.user, study_id), request.user, body.role, body.agreed).get_absolute_url()
    )


@router.get("/{uuid:study_id}/work", response=schemas.Work)
def get_work(request: Request, study_id: UUID) -> schemas.Work:
    return work_of(seat_for(request.user, study_id))


@router.post("/{uuid:study_id}/work", response=schemas.Work)
def begin(request: Request, study_id: UUID) -> schemas.Work:
    """Open your next piece, unless one is open."""
    attempts.begin(seat := seat_for(request.user, study_id))
    return work_of(seat)


@router.post("/attempts/{uuid:attempt_id}/run-on", response=Desk)
def run_on(request: Request, attempt_id: UUID, body: Move) -> Any:
    """With adaptive branching: declare one free draft that ends where the model is next in doubt."""
    require_open((attempt := attempt_for(request.user, attempt_id)).study)
    return desk_json(attempts.run_on(attempt, request.user, body.move).id)


@router.post("/attempts/{uuid:attempt_id}/end", response=schemas.Work)
def end(request: Request, attempt_id: UUID, body: schemas.End) -> schemas.Work:
    attempts.end(attempt := attempt_for(request.user, attempt_id), request.user, body.ending)
    return work_of(seat_for(request.user, attempt.study_id))


@router.post("/{uuid:study_id}/ratings", response=schemas.Work)
def rate(request: Request, study_id: UUID, body: schemas.Verdict) -> schemas.Work:
    ratings.rate(seat := seat_for(request.user, study_id), body.attempt, body.meets)
    return work_of(seat)
