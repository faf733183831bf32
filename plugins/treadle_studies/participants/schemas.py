from uuid import UUID

from pydantic import BaseModel, Field

from treadle_studies.models import Role
from treadle_studies.participants.attempts import Ending
from treadle_studies.science.tasks import Task


class Invitation(BaseModel):
    role: Role = Role.CURATOR


class NewSeat(Invitation):
    agreed: bool = Field(default=False, description="To the consent text, if the study has one")


class Written(BaseModel):
    text: str
    bits: float
    outcome: str


class Work(BaseModel):
    """All that a curator or rater is told."""

    role: str
    title: str
    standard: str
    consent: str
    judged_by: str
    closed: bool
    ready: bool = Field(description="False while the models are being fetched, when no piece can be begun")
    done: int
    total: int = Field(description="A rater's grows as pieces are handed in.")
    attempt: UUID | None = Field(description="The next piece to write or rate")
    task: Task | None
    text: str = Field(description="Of the piece to rate")
    entry: UUID | None = Field(description="Once the piece is begun. Move on it through the competitions' API.")
    adaptive: bool
    written: list[Written] = Field(description="A curator's finished pieces, in order")


class End(BaseModel):
    ending: Ending


class Verdict(BaseModel):
    attempt: UUID
    meets: bool
