"""An entry as its own players see it."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from pydantic import TypeAdapter

from treadle_competitions.access import entry_topic
from treadle_competitions.models import Entry
from treadle_competitions.science import rules
from treadle_competitions.science.rules import Declaration, Ending, Rules, Step
from treadle_curation.sdk.science import choosing

MENU_PRICES = [choosing(menu, 1) for menu in range(1, rules.MOST_DRAFTS * rules.MOST_CUTS + 2)]


@dataclass(frozen=True)
class Offered:
    parts: list[str]
    """The draft's text, divided at its cuts."""
    copies: list[int]
    """The drafts that come along with it, itself included."""
    ends_entry: bool


@dataclass(frozen=True)
class OpenDraw:
    declared: Declaration
    hold: float
    prices: list[float]
    """Of accepting one draft, two, and so on."""
    drafts: list[Offered]
    drawing: bool
    likes: dict[str, list[int]]
    problem: str
    """Why it has stalled. It resumes by itself."""


@dataclass(frozen=True)
class Desk:
    id: UUID
    revision: int
    move: int
    """Send it with your next move, so that it cannot be made twice or on a text that has since changed."""
    prompt: str
    side: str
    rules: Rules
    steps: tuple[Step, ...]
    trailing: str
    tokens: int
    spent: float
    generated: int
    ended: Ending
    barred: str
    """Why no move can be made, if none can."""
    closes_at: datetime | None
    draw: OpenDraw | None
    menu_prices: list[float]
    """The hold for a menu of one, two, and so on."""


_DESK = TypeAdapter(Desk)
_DRAW: TypeAdapter[OpenDraw | None] = TypeAdapter(OpenDraw | None)


def barred(entry: Entry) -> str:
    if entry.team and entry.team.disqualified:
        return f"Your team is disqualified: {entry.team.disqualified}"
    return "Writing has closed." if entry.closed or (entry.round and not entry.round.is_writing) else ""


def desk_of(entry: Entry) -> Desk:
    line = entry.line
    return Desk(
        id=entry.pk,
        revision=entry.revision,
        move=line.move,
        prompt=rules.split_spaces(entry.prompt)[0],
        side=entry.side,
        rules=entry.rules,
        steps=line.steps,
        trailing=line.trailing,
        tokens=sum(step.tokens for step in line.steps),
        spent=line.spent,
        generated=line.generated,
        ended=line.ended,
        barred=barred(entry),
        closes_at=entry.round.closes_at if entry.round else None,
        draw=_open_draw(entry),
        menu_prices=MENU_PRICES,
    )


def desk_json(entry: Entry) -> dict[str, object]:
    return dict(_DESK.dump_python(desk_of(entry), mode="json"))


def show(entry: Entry) -> None:
    """Store a locked entry, and push it to its players."""
    entry.revision += 1
    entry.save()
    entry_topic.publish(entry.pk, "desk", desk_json(entry))


def show_growth(entry: Entry) -> None:
    """The same, where only the open draw's drafts have grown."""
    entry.revision += 1
    entry.save(update_fields=["revision", "stored_drafts", "problem"])
    draw = _DRAW.dump_python(_open_draw(entry), mode="json")
    entry_topic.publish(entry.pk, "growth", {"revision": entry.revision, "move": entry.line.move, "draw": draw})


def _open_draw(entry: Entry) -> OpenDraw | None:
    line, drafts = entry.line, entry.drafts
    if not (draw := line.draw):
        return None

    def offered(index: int) -> Offered:
        draft = drafts[index]
        cuts = rules.cuts_of(draw, draft) if draw.cuts else [len(draft)]
        parts = [rules.text_of(draft[start:end]) for start, end in zip([0, *cuts], cuts, strict=False)]
        if entry.drawing:
            return Offered(parts, [index], ends_entry=False)
        return Offered(parts, rules.with_copies(drafts, [index]), bool(rules.ending(entry.rules, line, draft)[1]))

    prices = [choosing(draw.menu, accepted) for accepted in range(1, draw.drafts + 1)]
    shown = [offered(index) for index in range(draw.drafts)]
    return OpenDraw(draw, draw.hold, prices, shown, entry.drawing, entry.likes, entry.problem)
