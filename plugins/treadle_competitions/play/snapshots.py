"""Read-only copies of entries, for other plugins."""

from dataclasses import dataclass
from uuid import UUID

from django.dispatch import Signal

from treadle.sdk.language import Piece
from treadle_competitions.models import Entry
from treadle_competitions.play.desks import barred
from treadle_competitions.science.rules import Line, Rules

entry_opened = Signal()
"""Sent with `entry`, an `EntryView`, inside the transaction that opens it."""


@dataclass(frozen=True)
class EntryView:
    """An entry as it stood when it was read. It leaves out the seed, which would foretell the dice."""

    id: UUID
    project_id: UUID
    team_id: UUID | None
    player_id: int | None
    sealed: bool
    prompt: str
    rules: Rules
    line: Line
    drafts: list[list[Piece]]
    """The drafts of the open draw. They are whole once `drawing` is false."""
    drawing: bool
    closed: bool
    restored: bool
    """Whether a backup was restored while it was open, so that its player may know drafts that are to come."""
    barred: str
    """Why no move can be made, if none can."""


def view_of(entry: Entry) -> EntryView:
    return EntryView(
        id=entry.pk,
        project_id=entry.project_id,
        team_id=entry.team_id,
        player_id=entry.player_id,
        sealed=entry.sealed,
        prompt=entry.prompt,
        rules=entry.rules,
        line=entry.line,
        drafts=entry.drafts,
        drawing=entry.drawing,
        closed=entry.closed,
        restored=entry.restored,
        barred=barred(entry),
    )
