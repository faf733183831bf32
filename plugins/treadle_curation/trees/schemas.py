"""What the API for trees takes and gives."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Field, Schema
from pydantic import StringConstraints

from treadle.sdk.jobs import JobOut
from treadle.sdk.text import MAX_TEXT
from treadle_curation.schemas import Changed, NodeId


class NewTree(Schema):
    prompt: str = Field("", max_length=MAX_TEXT)
    title: str = Field("", max_length=100)
    model: str | None = Field(None, description="A name in the catalogue. The default model if left out.")


class TreeChange(Schema):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class PromptChange(Schema):
    text: str = Field(max_length=MAX_TEXT)
    was: str = Field(description="The prompt that you saw, so that nobody else's change is overwritten")


class Move(Schema):
    node: NodeId
    following: bool = False


class TreeOut(Schema):
    id: UUID
    title: str
    model: str = Field(alias="model.name")
    changed_at: datetime
    url: str = Field(alias="get_absolute_url")


class Snapshot(Changed):
    model: str
    models: list[str] = Field(description="Those that it may draw from")
    report: list[tuple[str, int]] = Field(description="What its import found")
    editable: bool
    cursors: dict[str, int]
    present: list[str]
    jobs: list[JobOut]
