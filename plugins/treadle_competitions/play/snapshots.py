"""Read-only copies of entries, for other plugins."""

from dataclasses import dataclass
from uuid import UUID

from django.dispatch import Signal

from treadle.sdk.language import Piece
from treadle_competitions.models import Entry, Round
from treadle_competitions.science.rules import Line, Rules

entry_opened = Signal()
"""Sent with `entry`, an `EntryView`, inside the transaction that opens it."""
entry_changed = Signal()
"""Sent with `entry`, an `EntryView`, after each change has been committed, except that of a draft still growing."""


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
    problem: str
    """Why the open draw is held up."""
    revision: int
    themed: bool
    warmth: list[int]
    measured: bool
    """Whether the last reading of warmth is of the present text, or there is no meter."""

    @property
    def ended(self) -> bool:
        return bool(self.line.ended)


def barred(entry: Entry) -> str:
    """Why the entry's players cannot move, or nothing if they can."""
    round_ = entry.round
    if entry.disqualified:
        return f"Your team is disqualified: {entry.disqualified}"
    if round_ and round_.paused_at and round_.phase == Round.Phase.WRITING:
        return f"The round is paused. {round_.pause_reason}"
    return "Writing has closed." if entry.closed or (round_ and not round_.is_writing) else ""


def view_of(entry: Entry) -> EntryView:
    line = entry.line
    return EntryView(
        id=entry.pk,
        project_id=entry.project_id,
        team_id=entry.team_id,
        player_id=entry.player_id,
        sealed=entry.sealed,
        prompt=entry.prompt,
        rules=entry.rules,
        line=line,
        drafts=entry.drafts,
        drawing=entry.drawing,
        closed=entry.closed,
        restored=entry.restored,
        barred=barred(entry),
        problem=entry.problem,
        revision=entry.revision,
        themed=bool(entry.theme),
        warmth=list(entry.warmth),
        measured=not entry.theme or entry.measured_steps == len(line.steps),
    )
