"""What the API for drafts takes and gives."""

from typing import Annotated

from ninja import Field, Schema

from treadle.sdk.jobs import JobOut
from treadle.sdk.language import Boundary
from treadle_curation.schemas import Changed, NodeId, Position

MOST_DRAFTS = 16

MOST_TOKENS = 512


class DrawSize(Position):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)


class NewDraw(DrawSize):
    max_tokens: int = Field(32, ge=1, le=MOST_TOKENS)
    temperature: float = Field(1, ge=0, le=5)
    top_p: float = Field(1, gt=0, le=1)
    stop_at: Boundary = "none"
    stop: list[Annotated[str, Field(min_length=1, max_length=100)]] = Field([], max_length=8)
    doubt: float | None = Field(None, gt=0, le=20, description="End where the next token has this entropy, in bits")
    note: str = Field("", max_length=2000, description="Steering that the model sees and the reader does not")


class Acceptable(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)


class Drawn(Changed):
    node: int = Field(description="The drafts' parent")
    job: JobOut


class DrawPrice(Schema):
    offered: int = Field(description="How many drafts will then have been shown at that place")
    selection_bits: float = Field(description="For taking one of them. One that has identical copies costs less.")
