"""Pushing changes to the stage and the phones."""

from collections.abc import Collection
from typing import Any

from treadle_competitions.sdk.entries import EntryView
from treadle_party.access import seat_topic, stage_topic
from treadle_party.models import Room, Seat, Story
from treadle_party.play.state import RoundState
from treadle_party.screens.board import Board
from treadle_party.screens.masks import shown_hand
from treadle_party.screens.phones import phone_of
from treadle_party.screens.stage import stage_of, turnout_of, writer_of


def publish_room(room: Room, only: Collection[Seat] | None = None) -> None:
    """Save a locked room, and show it on the stage and on every phone, or `only` on some."""
    room.version += 1
    room.save()
    board = Board(room)
    stage_topic.publish(room.pk, "stage", stage_of(board))
    for seat in board.seats:
        if not seat.is_bot and (only is None or seat in only):
            seat_topic.publish(seat.pk, "phone", phone_of(seat, board))


def publish_turnout(state: RoundState) -> None:
    stage_topic.publish(state.room.pk, "turnout", turnout_of(state))


def publish_hand(entry: EntryView, **signal: Any) -> None:
    """Passes a changed entry on to its writers, if it is a party's."""
    stories = Story.objects.select_related("round__party__room").prefetch_related("writers")
    if story := stories.filter(entry=entry.id).first():
        room = story.round.party.room
        if story.round.scene.kind not in ("writing", "closing"):
            return
        seats = [seat for seat in story.writers.all() if not seat.removed]
        if seats:
            stage_topic.publish(room.pk, "writer", writer_of(room, story.round, story, entry))
    else:
        seats = list(Seat.objects.select_related("room").filter(warm_up=entry.id, removed=False))
        if not seats:
            return
        room = seats[0].room
    for seat in seats:
        if not seat.is_bot:
            seat_topic.publish(seat.pk, "hand", shown_hand(room, entry))
