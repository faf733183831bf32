"""The competitions' demo: the daily puzzle."""

from django.urls import reverse
from pydantic import BaseModel, Field

from treadle.sdk.demos import Allow, Demo, Visit, demos
from treadle_competitions.daily import attempts
from treadle_competitions.science.puzzles import puzzle_of


class Drawing(BaseModel):
    drafts: int = Field(1, le=8)
    length: int = Field(1, le=64)


class Typing(BaseModel):
    text: str = Field("", max_length=400)


def _summary() -> str:
    puzzle = puzzle_of(attempts.today())
    return f"Today, steer the model from “{puzzle.opening}” to “{puzzle.phrase}” in the fewest bits."


def _start(visit: Visit, text: str) -> str:
    return reverse("competitions:daily-desk", args=[attempts.enter(visit.house()[0], visit.user).pk])


demo = demos.offer(
    Demo(
        title="Daily bit golf",
        summary=_summary,
        button="Play today’s puzzle",
        start=_start,
        needs_sandbox=False,
        link=("See the board", "competitions:daily"),
        forget=attempts.forget,
        allows=(
            Allow("POST entries/*/draw", 2, Drawing),
            Allow("POST entries/*/draw-quote", within=Drawing),
            Allow("POST entries/*/decide"),
            Allow("POST entries/*/likes"),
            Allow("POST entries/*/finish", 5),
            Allow("POST entries/*/quote", 0.2, Typing),
            Allow("POST entries/*/write", 1, Typing),
        ),
    )
)
