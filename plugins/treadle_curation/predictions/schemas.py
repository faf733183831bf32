"""What the API for predictions takes and gives."""

from typing import Annotated

from ninja import Field, Schema

from treadle_curation.schemas import MOST_TYPED, Position
from treadle_curation.science.autocomplete import Suggestion

Tokens = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=64)]


class Completing(Position):
    text: str = Field("", max_length=MOST_TYPED, description="What is typed so far. Its last word filters the list.")
    most: int = Field(20, ge=1, le=200)
    words: bool = Field(False, description="Also finish the likeliest words, which takes longer")


class Peeking(Position):
    branches: list[Tokens] = Field([[]], min_length=1, max_length=16)
    top: int = Field(10, ge=1, le=100)


class Zoom(Position):
    blocks: list[Annotated[Tokens, Field(min_length=1)]] = Field(min_length=1, max_length=16)


class Expected(Schema):
    passing_bits: float = Field(description="What taking any of it adds, for passing over the drafts shown there")


class Suggestions(Expected):
    suggestions: list[Suggestion]


class Branches(Expected):
    tokens: list[list[tuple[int, str, float]]] = Field(description="For each branch, the next tokens: id, text, bits")


class ContextWindow(Schema):
    size: int
    tokens: int = Field(description="How many the next token sees")
    start: int = Field(description="The first character that it sees")
