"""What the API takes and gives for a word."""

from typing import Literal
from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.revisions import Revised
from treadle_coiner.science.meanings import LONGEST


class WordPiece(Schema):
    text: str
    source: str
    note: str = Field("", description="What a Greek or Latin root means")


class WordOut(Schema):
    id: UUID
    search_id: UUID | None
    round: int
    word: str
    part: str
    definition: str
    ipa: str
    usage: str
    pieces: list[WordPiece]
    neighbours: list[str]
    fit: float
    guessability: float | None
    guesser: str
    guessed: int
    guessed_right: int
    exists: bool = Field(description="Whether English already has it")
    revision: str
    removable: bool = Field(description="Whether you may take it out of the lexicon")
    kept: bool
    score: int
    vote: int


class WordFields(Schema):
    part: Literal["noun", "verb", "adjective", "adverb", "title"] | None = None
    definition: str | None = Field(None, max_length=2 * LONGEST)
    ipa: str | None = Field(None, max_length=200)
    usage: str | None = Field(None, max_length=2000)


class WordChange(WordFields, Revised):
    was: WordFields = Field(WordFields.model_validate({}), description="Refuse the change unless these still hold")


class Keeping(Schema):
    kept: bool


class WordVote(Schema):
    value: Literal[-1, 0, 1]
