"""What the API takes and gives for surveys and gaps."""

from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.jobs import JobOut
from treadle_coiner.models import Gap, GapState
from treadle_coiner.schemas import Seed, WithJob


class NewSurvey(Schema):
    space: str | None = None
    probes: int = Field(1000, ge=10, le=5000)
    seed: Seed


class GapName(Schema):
    url: str = Field(description="The page of its search")
    word: str = Field(description="A word that was kept from that search, or else its best. Blank until there is one.")


class GapOut(Schema):
    id: UUID
    words: list[str]
    distance: float
    x: float
    y: float
    state: GapState
    name: GapName | None

    @staticmethod
    def resolve_name(gap: Gap) -> dict[str, str] | None:
        if not gap.search:
            return None
        words = sorted(gap.search.words.all(), key=lambda word: (not word.kept, word.rank))
        return {"url": gap.search.get_absolute_url(), "word": words[0].word if words else ""}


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
    dismissed: list[GapOut] = Field(description="From earlier surveys")
