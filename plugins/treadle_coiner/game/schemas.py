"""What the API takes and gives in the guessing game."""

from uuid import UUID

from ninja import Field, Schema

from treadle_coiner.lexicon.schemas import WordOut


class Riddle(Schema):
    id: UUID
    definition: str
    lineup: list[str]


class Riddles(Schema):
    left: int
    next: Riddle | None


class WordGuess(Schema):
    choice: str = Field(max_length=100)


class GuessOut(Schema):
    right: bool
    counts: bool
    word: WordOut
