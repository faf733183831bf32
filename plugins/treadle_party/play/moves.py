"""Which entry a seat may move on. The moves themselves are the competitions' own."""

from uuid import UUID

from treadle.sdk.errors import Refused
from treadle_party.models import Room, Seat
from treadle_party.play.state import playing


def entry_of(seat: Seat, entry_id: UUID) -> UUID:
    """`entry_id`, if the seat is writing it now. The phone names it so that a late tap cannot land in a later round."""
    room = seat.room
    if room.state == Room.State.LOBBY and seat.warm_up_id == entry_id:
        return entry_id
    round_ = playing(room)
    if not (round_ and round_.scene.kind == "writing" and seat.stories.filter(round=round_, entry=entry_id).exists()):
        raise Refused("Time is up for that story.", 409)
    if room.paused:
        raise Refused("The game is paused.", 409)
    if seat.away:
        Seat.objects.filter(pk=seat.pk).update(away=False)
    return entry_id
