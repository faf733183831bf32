"""What the coiner's API takes and gives."""

import secrets
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import JobOut, describe
from treadle_coiner.models import Evolution, GapState, Search, Survey
from treadle_coiner.science.meanings import LONGEST, MOST_TERMS, Term, parse
from treadle_coiner.science.naming import Network
from treadle_coiner.science.requests import Controls, Method, Part

Seed = Annotated[int, Field(ge=0, lt=2**32, default_factory=lambda: secrets.randbelow(10**6), description="Or random")]


class ControlsIn(Schema):
    method: Method = Controls.method
    count: int = Field(Controls.count, description="Up to 12 words, or 3 a round in forced novelty")
    shortest: int = Controls.shortest
    longest: int = Controls.longest
    part: Part = Controls.part
    strangeness: float = Field(Controls.strangeness, description="From 0 to 1")
    banned: list[Annotated[str, Field(max_length=40)]] = Field([], max_length=100)
    seed: Seed
    like: str = Field("", max_length=100, description="A word to stay close to")
    rounds: int = Field(Controls.rounds, description="2 to 6 for forced novelty")
    title_words: int = Field(Controls.title_words, description="2 or 3 for a title")

    def checked(self) -> Controls:
        return Controls(**self.model_dump(exclude={"banned"}), banned=tuple(self.banned))


class Concept(Schema):
    text: str
    weight: float = Field(1, ge=-100, le=100)


class NewCoining(Schema):
    controls: ControlsIn = Field(default_factory=lambda: ControlsIn.model_validate({}))
    definition: str = Field("", max_length=LONGEST, description="What the cards say, if not the meaning itself")


class NewSearch(NewCoining):
    meaning: str = Field("", description="A phrase, or a sum such as `humans - beasts`")
    concepts: list[Concept] = Field([], max_length=MOST_TERMS, description="A weighted blend, in place of `meaning`")
    space: str | None = Field(None, description="An encoder or a CLIP model in the catalogue")
    writer: str | None = Field(None, description="The language model that guesses the words and writes examples")

    def terms(self) -> tuple[Term, ...]:
        if self.concepts and self.meaning:
            raise Refused("Give a meaning or a blend of concepts, not both.")
        blend = tuple(Term(" ".join(each.text.split()), each.weight) for each in self.concepts if each.text.strip())
        return blend or parse(self.meaning)


class WordPiece(Schema):
    text: str
    source: str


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
    kept: bool
    score: int
    vote: int


class WordFields(Schema):
    part: Literal["noun", "verb", "adjective", "adverb", "title"] | None = None
    definition: str | None = Field(None, max_length=2 * LONGEST)
    ipa: str | None = Field(None, max_length=200)
    usage: str | None = Field(None, max_length=2000)


class WordChange(WordFields):
    was: WordFields = Field(WordFields.model_validate({}), description="Refuse the change unless these still hold")


class Keeping(Schema):
    kept: bool


class WordVote(Schema):
    value: Literal[-1, 0, 1]


class WithJob(Schema):
    id: UUID
    created_at: datetime
    job: JobOut | None

    @staticmethod
    def resolve_job(item: Search | Survey | Evolution) -> JobOut | None:
        return describe(item.job) if item.job else None


class LeadingWord(Schema):
    word: str
    fit: float


class SearchLink(Schema):
    id: UUID
    url: str = Field(alias="get_absolute_url")
    definition: str


class SearchOut(WithJob, SearchLink):
    terms: list[Concept]
    has_picture: bool
    controls: dict[str, Any]
    space: str = Field(alias="space.name")
    leaders: list[LeadingWord]
    nearest: list[str] = Field(description="The existing words that come closest")
    bans: list[list[str]] = Field(description="What each round of forced novelty banned for the next")
    words: list[WordOut] = Field(alias="cards")

    @staticmethod
    def resolve_has_picture(search: Search) -> bool:
        return bool(search.picture)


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


class NewSurvey(Schema):
    space: str | None = None
    probes: int = Field(1000, ge=10, le=5000)
    seed: Seed


class GapOut(Schema):
    id: UUID
    words: list[str]
    distance: float
    x: float
    y: float
    state: GapState


class GapChange(Schema):
    state: GapState


class SurveyOut(WithJob):
    space: str = Field(alias="space.name")
    probes: int
    seed: int
    found: int | None
    landmarks: list[tuple[str, float, float]]
    gaps: list[GapOut]


class Gaps(Schema):
    survey: SurveyOut | None = Field(description="The latest that finished")
    job: JobOut | None = Field(description="That of the latest survey")
    kept: list[GapOut] = Field(description="From earlier surveys")


class NewEvolution(Schema):
    words: list[UUID] = Field(min_length=2, max_length=8)
    agents: int = Field(200, ge=10, le=5000)
    rounds: int = Field(300, ge=1, le=1000)
    network: Network = "complete"
    biased: bool = Field(True, description="Whether words are learnt in proportion to their guessability")
    committed: float = Field(0, ge=0, le=0.5, description="The share of agents who only ever say `championed`")
    championed: int = Field(0, ge=0, description="An index into `words`")
    established: int | None = Field(None, ge=0, description="The index of a word that all others start with")
    seed: Seed


class EvolutionOut(WithJob):
    url: str = Field(alias="get_absolute_url")
    words: list[str]
    game: dict[str, Any]
    rounds: list[dict[str, Any]]
