from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Router

from treadle.sdk.errors import Refused
from treadle.sdk.people import Request, limit_rate
from treadle_competitions import joining, schemas
from treadle_competitions.access import competition_for, competitions_of
from treadle_competitions.descriptions import describe_seat, listed
from treadle_competitions.models import Role

router = Router()


@router.get("/mine", response=list[schemas.Listed])
def list_mine(request: Request) -> list[schemas.Listed]:
    return [listed(each) for each in competitions_of(request.user)]


@router.post("/{uuid:competition_id}/links", response=schemas.Url)
def make_link(request: Request, competition_id: UUID, body: schemas.NewLink) -> schemas.Url:
    path = joining.make_link(competition_for(request.user, competition_id, "organise"), request.user, body.role)
    return schemas.Url(url=request.build_absolute_uri(path))


@router.delete("/{uuid:competition_id}/links")
def revoke_links(request: Request, competition_id: UUID) -> None:
    joining.revoke_links(competition_for(request.user, competition_id, "organise"), request.user)


@router.post("/{uuid:competition_id}/team-links", response=schemas.Url)
def make_team_link(request: Request, competition_id: UUID) -> schemas.Url:
    """A link to join your own team."""
    competition = competition_for(request.user, competition_id, "take part")
    if not (competition.seat and competition.seat.team):
        raise Refused("You are in no team here.", 403)
    limit_rate(request, "team links", 20)
    path = joining.make_link(competition, request.user, Role.PLAYER, competition.seat.team)
    return schemas.Url(url=request.build_absolute_uri(path))


@router.post("/links/{secret}", response=schemas.SeatOut)
def join_by_link(request: Request, secret: str, body: schemas.Joining) -> schemas.SeatOut:
    """`secret` is the last part of a join link."""
    limit_rate(request, "join link checks", 600)
    link = joining.find_link(secret)
    approved = not link.competition.approval
    return describe_seat(joining.join(link.competition, request.user, link.role, link.team or body.team, approved))


@router.post("/{uuid:competition_id}/seats", response=schemas.SeatOut)
def ask_to_join(request: Request, competition_id: UUID, body: schemas.Asking) -> schemas.SeatOut:
    """Without a link. All but organisers then wait for approval."""
    competition = competition_for(request.user, competition_id, "take part")
    limit_rate(request, "requests to join", 20)
    return describe_seat(joining.join(competition, request.user, body.role, body.team, competition.organising))


@router.get("/{uuid:competition_id}/seats", response=list[schemas.SeatOut])
def list_seats(request: Request, competition_id: UUID) -> list[schemas.SeatOut]:
    seats = competition_for(request.user, competition_id, "organise").participants.select_related("user", "team")
    return [describe_seat(seat) for seat in seats.order_by("id")]


@router.post("/{uuid:competition_id}/seats/{int:seat_id}/approval")
def approve(request: Request, competition_id: UUID, seat_id: int) -> None:
    competition = competition_for(request.user, competition_id, "organise")
    joining.approve(get_object_or_404(competition.participants, pk=seat_id), request.user)


@router.delete("/{uuid:competition_id}/seats/{int:seat_id}")
def remove(request: Request, competition_id: UUID, seat_id: int) -> None:
    """Leave or, as an organiser, remove someone."""
    competition = competition_for(request.user, competition_id, "take part")
    seats = (
        competition.participants.all() if competition.organising else competition.participants.filter(user=request.user)
    )
    joining.remove(get_object_or_404(seats, pk=seat_id), request.user)
