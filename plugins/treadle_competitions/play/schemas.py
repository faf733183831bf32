"""What the desk's endpoints take and return."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from treadle_competitions.play.quotes import Suggestion
from treadle_competitions.science.rules import MOST_CUTS, MOST_DRAFT_TOKENS, MOST_DRAFTS

MOST_TYPED = 4000
Drafts = Annotated[list[int], Field(max_length=MOST_DRAFTS)]


class Move(BaseModel):
    move: int = Field(description="The desk's `move`")


class NewDraw(Move):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)
    length: int = Field(24, ge=1, le=MOST_DRAFT_TOKENS)
    may_pass: bool = False
    cuts: int = Field(0, ge=0, le=MOST_CUTS)


class Choice(Move):
    action: Literal["accept", "trim", "pass"]
    drafts: Drafts = []
    cut: int = Field(0, ge=0, lt=MOST_CUTS)


class Likes(Move):
    drafts: Drafts = []


class Typing(BaseModel):
    text: str = Field("", max_length=MOST_TYPED)


class Writing(Move, Typing):
    pass


class QuoteOut(BaseModel):
    move: int
    price: float
    text: str = Field(description="As much as the entry would take")
    ends_entry: bool
    suggestions: list[Suggestion]


class Path(BaseModel):
    node: int = Field(ge=1, lt=2**63)
