"""Casting a vote. It can be changed until its ballot closes."""

from treadle.sdk.errors import Refused
from treadle_party.models import Seat, Vote
from treadle_party.play.state import RoundState, locked, playing
from treadle_party.screens.events import publish_turnout


def cast(seat: Seat, position: int, choice: int) -> None:
    with locked(seat.room_id) as room:
        if not (round_ := playing(room)) or round_.position != position or round_.scene.kind != "ballot":
            raise Refused("That vote has closed.", 409)
        if choice not in RoundState(room, round_).choices(seat):
            raise Refused("You cannot vote for that one.")
        Vote.objects.update_or_create(round=round_, position=position, seat=seat, defaults={"choice": choice})
        Seat.objects.filter(pk=seat.pk, away=True).update(away=False)
        publish_turnout(RoundState(room, round_))
