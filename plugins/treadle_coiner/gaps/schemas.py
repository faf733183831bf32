"""What the API takes and gives for surveys and gaps."""

from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.jobs import JobOut
from treadle_coiner.models import GapState
from treadle_coiner.schemas import Seed, WithJob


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
