"""The competitions' demo: the daily puzzle."""

from django.urls import reverse
from pydantic import BaseModel, Field

from treadle.sdk.demos import Allow, Demo, Visit, demos
from treadle_competitions.daily import attempts, puzzles


class DrawSize(BaseModel):
    drafts: int = Field(1, le=8)
    length: int = Field(1, le=64)


class TypedText(BaseModel):
    text: str = Field("", max_length=400)


def _summary() -> str:
    puzzle = puzzles.puzzle_of(puzzles.today())
    return f"Steer a dull story towards today’s theme, “{puzzle.theme_title}”, and try to beat a bot’s par."


def _start(visit: Visit, text: str) -> str:
    return reverse("competitions:daily-desk", args=[attempts.enter(visit.house()[0], visit.user).pk])


demo = demos.offer(
    Demo(
        title="Daily Drift",
        summary=_summary,
        button="Play today’s puzzle",
        start=_start,
        needs_sandbox=False,
        link=("See the board", "competitions:daily"),
        forget=attempts.forget,
        allows=(
            Allow("POST entries/*/hand/deal", 1),
            Allow("POST entries/*/hand/take", 1),
            Allow("POST entries/*/hand/quote", 0.2, TypedText),
            Allow("POST entries/*/hand/write", 1, TypedText),
            Allow("POST entries/*/draw", 2, DrawSize),
            Allow("POST entries/*/draw-quote", within=DrawSize),
            Allow("POST entries/*/decide"),
            Allow("POST entries/*/likes"),
            Allow("POST entries/*/finish", 5),
            Allow("POST entries/*/quote", 0.2, TypedText),
            Allow("POST entries/*/write", 1, TypedText),
        ),
    )
)
