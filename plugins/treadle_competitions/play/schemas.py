"""What the desk's endpoints take and return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from treadle_competitions.science.rules import (
    MOST_CUTS,
    MOST_DRAFT_TOKENS,
    MOST_DRAFTS,
    Declaration,
    Ending,
    Rules,
    Step,
)

MOST_TYPED = 4000
Drafts = Annotated[list[int], Field(max_length=MOST_DRAFTS)]


@dataclass(frozen=True)
class Offered:
    parts: list[str]
    """The draft's text, divided at its cuts."""
    copies: list[int]
    """The indices of the drafts that are identical to it, its own included."""
    ends_entry: bool
    price: float
    """The price of taking this draft, or one of its cuts. It is final once the drafts are whole."""


@dataclass(frozen=True)
class OpenDraw:
    declared: Declaration
    hold: float
    prices: list[float]
    """The price of accepting one draft, two, and so on."""
    drafts: list[Offered]
    drawing: bool
    likes: dict[str, list[int]]
    liked_prices: dict[str, float]
    """For each player, the price of accepting all that they vote for. It is empty if drafts cannot be accepted."""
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


@dataclass(frozen=True)
class Growth:
    """The part of a desk that changes while drafts are being written."""

    revision: int
    move: int
    draw: OpenDraw | None


@dataclass(frozen=True)
class Suggestion:
    token: str
    bits: float
    """The price of writing `text`."""
    text: str
    """What was typed, completed with the token."""


class Move(BaseModel):
    move: int = Field(description="The desk's `move`")


class NewDraw(Move):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)
    length: int = Field(24, ge=1, le=MOST_DRAFT_TOKENS)
    may_pass: bool = False
    cuts: int = Field(0, ge=0, le=MOST_CUTS)

    def declaration(self) -> Declaration:
        return Declaration(self.drafts, self.length, self.may_pass, self.cuts)


class DrawQuote(BaseModel):
    move: int
    menu: int
    price: float | None = Field(description="The most that the draw can cost. It is null if it would be refused.")
    obstacle: str = Field(description="Why it would be refused")


class Choice(Move):
    action: Literal["accept", "trim", "pass"]
    drafts: Drafts = []
    cut: int = Field(0, ge=0, lt=MOST_CUTS)


class Likes(Move):
    drafts: Drafts = []


class TypedText(BaseModel):
    text: str = Field("", max_length=MOST_TYPED)


class NewText(Move, TypedText):
    pass


class TakeCard(Move):
    card: int | None = Field(None, description="From 0. With null the dice pick, for free.")
    then_deal: bool = Field(True, description="Send false to type next, since nobody may type while a hand is open.")


class Words(BaseModel):
    text: str = Field(max_length=MOST_TYPED, description="The space before the first word is added for you.")


class WriteWords(Move, Words):
    then_deal: bool = True


class QuoteOut(BaseModel):
    move: int
    price: float
    text: str = Field(description="As much as the entry would take")
    ends_entry: bool
    obstacle: str = Field(description="Why writing it would be refused, if it would")
    suggestions: list[Suggestion]


class Path(BaseModel):
    node: int = Field(ge=1, lt=2**63)
