from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import StringConstraints

from treadle.sdk.jobs import JobOut
from treadle.sdk.revisions import Revised
from treadle_quotes.batches.schemas import BatchOut
from treadle_quotes.schemas import Plain, Reading
from treadle_quotes.versions.schemas import MethodChoice, VersionOut


class NewClassifier(Reading):
    title: Plain = Field("", max_length=100, description="The file's name if left out")


class Example(Schema):
    name: Literal["othello_speakers", "shakespeare_plays"]


class Title(Revised):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Listed(Schema):
    id: UUID
    title: str
    url: str = Field(alias="get_absolute_url")


class ClassifierOut(Schema):
    id: UUID
    title: str
    title_revision: str
    url: str
    editable: bool
    removable: bool = Field(description="Whether you may delete it or its quotes")
    method: MethodChoice
    revision: int
    labels: list[tuple[str, int]]
    unlabelled: int
    in_use: int | None
    pinned: int | None
    versions: list[VersionOut]
    training: JobOut | None
    studying: JobOut | None
    batches: list[BatchOut]
    present: list[str]
    places_of: int = 0
    report_of: int = 0
    comparison_of: int = 0
