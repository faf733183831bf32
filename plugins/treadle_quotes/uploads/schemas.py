from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ninja import Field, Schema

from treadle_quotes.readers.previews import Preview
from treadle_quotes.schemas import Reading

Existing = Literal["keep", "update", "add"]


class Addition(Reading):
    existing: Existing = Field(
        "keep",
        description="For quotes that are already there: keep them as they are, update their labels, or add copies",
    )


@dataclass(frozen=True)
class AdditionPreview(Preview):
    already: int
    """The rows whose text is already in the classifier."""
    differing: int
    """Those of them that have another label there."""


class Added(Schema):
    added: int
    already: int
    relabelled: int
    upload: int | None = Field(description="For undoing it. Null if nothing changed.")


class UploadOut(Schema):
    id: int
    name: str
    added: int
    relabelled: int
    by: str | None
    created_at: datetime
    undoable: bool = Field(description="Whether you may undo it")
