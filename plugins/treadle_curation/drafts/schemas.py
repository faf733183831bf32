"""What the API for drafts takes and gives."""

from typing import Annotated

from ninja import Field, Schema
from pydantic import StringConstraints

from treadle.sdk.jobs import JobOut
from treadle.sdk.language import Boundary
from treadle_curation.schemas import Changed, NodeId, Position
from treadle_curation.science.context import Source

MOST_DRAFTS = 16

MOST_TOKENS = 512


class DrawSize(Position):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)


class NewDraw(DrawSize):
    max_tokens: int = Field(32, ge=1, le=MOST_TOKENS)
    temperature: float = Field(1, ge=0, le=5)
    top_p: float = Field(1, gt=0, le=1)
    top_k: int = Field(0, ge=0, le=100_000, description="Keep only this many of the likeliest tokens. 0 keeps all.")
    min_p: float = Field(0, ge=0, le=1, description="Drop tokens less than this many times as likely as the likeliest")
    repetition_penalty: float = Field(1, ge=1, le=3)
    repetition_window: int = Field(256, ge=1, le=8192, description="How many of the latest tokens are penalised")
    banned: list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]] = Field(
        [], max_length=200, description="Whole words or phrases that no draft may hold. A ban is priced as steering."
    )
    stop_at: Boundary = "none"
    stop: list[Annotated[str, Field(min_length=1, max_length=100)]] = Field([], max_length=8)
    doubt: float | None = Field(None, gt=0, le=20, description="End where the next token has this entropy, in bits")
    note: str = Field("", max_length=2000, description="Steering that the model sees and the reader does not")


class Acceptable(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)


class Drawn(Changed):
    node: int = Field(description="The drafts' parent")
    job: JobOut


class SectionOut(Schema):
    source: Source
    name: str = Field(description="Of a world entry")
    text: str
    tokens: int


class ContextOut(Schema):
    sections: list[SectionOut] = Field(description="Their texts, joined, are what a draft's first token follows")
    window: int
    unread: int = Field(description="How many characters at the start of the text do not fit")
    left_out: list[str] = Field(description="The world entries that apply and do not fit")
    healed: str = Field(description="The text's last letters, if drafts will begin with a token that completes them")


class DrawPrice(Schema):
    offered: int = Field(description="How many drafts will then have been shown at that place")
    selection_bits: float = Field(description="For taking one of them. One that has identical copies costs less.")
