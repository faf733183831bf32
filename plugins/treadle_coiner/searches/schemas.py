"""What the API takes and gives for a search."""

from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.errors import Refused
from treadle_coiner.lexicon.schemas import WordOut
from treadle_coiner.models import Search
from treadle_coiner.schemas import LeadingWord, Seed, WithJob
from treadle_coiner.science.meanings import LONGEST, MOST_TERMS, Kind, Meaning, Term, read_meaning
from treadle_coiner.science.requests import Controls, Method, Part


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
    kind: Literal["phrase", "arithmetic", "words"] | None = Field(
        None, description="How to read `meaning`. `words` blends two, as in `skip+vacation`. By default, it is guessed."
    )
    concepts: list[Concept] = Field([], max_length=MOST_TERMS, description="A weighted blend, in place of `meaning`")
    space: str | None = Field(None, description="An encoder or a CLIP model in the catalogue")
    writer: str | None = Field(None, description="The language model that guesses the words and writes examples")
    proposer: str | None = Field(
        None, description='A capable model to propose and judge words. By default the first you have; "" for none.'
    )

    def read(self, picture: bytes = b"") -> Meaning:
        if self.concepts and self.meaning:
            raise Refused("Give a meaning or a blend of concepts, not both.")
        blend = tuple(Term(" ".join(each.text.split()), each.weight) for each in self.concepts if each.text.strip())
        return Meaning(blend, picture, "blend") if blend else read_meaning(self.meaning, self.kind, picture)


class SearchLink(Schema):
    id: UUID
    url: str = Field(alias="get_absolute_url")
    definition: str


class SearchOut(WithJob, SearchLink):
    terms: list[Concept]
    kind: Kind
    has_picture: bool
    notice: str = Field(description="Why the search did without its proposer, if it did")
    controls: Controls
    space: str = Field(alias="space.name")
    leaders: list[LeadingWord]
    nearest: list[str] = Field(description="The existing words that come closest")
    bans: list[list[str]] = Field(description="What each round of forced novelty banned for the next")
    words: list[WordOut] = Field(alias="cards")

    @staticmethod
    def resolve_has_picture(search: Search) -> bool:
        return bool(search.picture)


class ModelChoices(Schema):
    """The names of the catalogue's models that a search can use, each default first."""

    encoders: list[str]
    picture_models: list[str]
    writers: list[str]
    proposers: list[str]
