"""What the API for predictions takes and gives."""

from typing import Annotated

from ninja import Field, Schema

from treadle_curation.schemas import MOST_TYPED, Position

Tokens = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=64)]
Blocks = Annotated[list[Annotated[Tokens, Field(min_length=1)]], Field(min_length=1, max_length=16)]


class CompletionRequest(Position):
    text: str = Field("", max_length=MOST_TYPED, description="What is typed so far. Its last word filters the list.")
    most: int = Field(20, ge=1, le=200)
    words: bool = Field(False, description="Also finish the likeliest words, which takes longer")
    word_ended: bool = Field(False, description="The last word is complete, so list what follows it")


class PeekRequest(Position):
    branches: list[Tokens] = Field([[]], min_length=1, max_length=16)
    top: int = Field(10, ge=1, le=100)


class Zoom(Position):
    blocks: Blocks


class PossibleZooms(Position):
    zooms: list[Blocks] = Field(min_length=1, max_length=8, description="The blocks of each zoom to be priced")


class SuggestionOut(Schema):
    text: str
    bits: float = Field(description="Its surprisal")
    replaces: str = Field(description="The end of the typed text, which it takes the place of")
    price: float = Field(description="What it adds to the label, beyond the typed text that stays before it")


class Prediction(Schema):
    passing_bits: float = Field(description="What taking any of it adds, for passing over the drafts shown there")


class Suggestions(Prediction):
    suggestions: list[SuggestionOut]


class Branches(Prediction):
    tokens: list[list[tuple[int, str, float]]] = Field(description="For each branch, the next tokens: id, text, bits")


class ContextWindow(Schema):
    size: int
    tokens: int = Field(description="How many the next token sees")
    start: int = Field(description="The first character that it sees")
