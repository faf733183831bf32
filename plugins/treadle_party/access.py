"""The only ways to a room, a seat or a recap, for pages, the API and sockets alike."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.live import Topic
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Role, item_for
from treadle_competitions.sdk.entries import Hand
from treadle_party.models import Party, Room, Seat
from treadle_party.schemas import Phone, Stage, Turnout, Writer

PLUGIN = "party"
EXPIRED = "This room has closed."


def room_for(user: Visitor, room_id: UUID) -> Room:
    """The editors of its project host it."""
    return item_for(user, Room.objects.select_related("model", "round__party"), room_id, Role.EDITOR)


def is_open(room: Room) -> bool:
    return not room.expired and not room.project.archived and room.project.uses(PLUGIN)


def seat_for(seat_id: UUID) -> Seat:
    """Whoever knows a seat's id holds it."""
    seats = Seat.objects.select_related("room__project", "room__round__party").exclude(device="")
    seat = get_object_or_404(seats, pk=seat_id)
    if seat.removed:
        raise Refused("The host has removed you from this room.", 403)
    if not is_open(seat.room):
        raise Refused(EXPIRED, 403)
    return seat


def recaps() -> QuerySet[Party]:
    """The parties that have something to show."""
    return Party.objects.filter(rounds__points__isnull=False).distinct().select_related("room__project")


def recap_for(party_id: UUID) -> Party:
    """Whoever has the link may read it."""
    party = get_object_or_404(recaps(), pk=party_id)
    if not party.room.project.uses(PLUGIN):
        raise Http404
    return party


stage_topic = Topic(
    "stage",
    lambda user, key: room_for(user, UUID(key)),
    events={"stage": Stage, "writer": Writer, "turnout": Turnout},
)
seat_topic = Topic("seat", lambda user, key: seat_for(UUID(key)), events={"phone": Phone, "hand": Hand})
