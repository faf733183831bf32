"""What the classifier's API takes and gives."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import AfterValidator, StringConstraints

from treadle.sdk.jobs import JobOut
from treadle.sdk.text import checked
from treadle_quotes.readers.intake import LONGEST_LABEL, LONGEST_TEXT, Choices
from treadle_quotes.science.records import Comparison, Method, Recipe, Report

MOST_TEXTS = 200
MOST_SELECTED = 5000

QuoteId = Annotated[int, Field(ge=1, lt=2**63)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Plain = Annotated[str, AfterValidator(checked)]
"""For forms and queries. The host checks JSON bodies."""


class TextColumn(Schema):
    text_column: Plain | None = Field(None, description="Guessed if left out")


class Reading(TextColumn):
    label_column: Plain | None = Field(None, description="Guessed if left out")
    labelled: bool = Field(True, description="False for a table with no label column")
    header: bool | None = Field(None, description="Whether the table has a header. Guessed if left out.")
    leave_out: list[Plain] = Field([], description="Labels whose rows are not wanted")
    merge: bool = Field(True, description="Whether labels that differ only by case or spaces are one")

    def choices(self) -> Choices:
        label_column = self.label_column if self.labelled else ""
        return Choices(self.text_column, label_column, self.header, self.leave_out, self.merge)


class NewClassifier(Reading):
    title: Plain = Field("", max_length=100, description="The file's name if left out")


class Example(Schema):
    name: Literal["othello_speakers", "shakespeare_plays"]


class Title(Schema):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class MethodChoice(Schema):
    name: Literal["auto", "essay"]
    model: str | None = Field(None, description="In the catalogue: an encoder, or a language model for the essay")
    layer: int = Field(-1, ge=-1, le=200, description="For the essay: 0 is the input embeddings, and -1 the last")
    pooling: Literal["mean", "first", "last"] = "mean"


class Pin(Schema):
    version: int | None = Field(ge=1, lt=2**31, description="Null for always the newest")


class Question(Schema):
    text: Text


class Questions(Schema):
    texts: list[Text] = Field(max_length=MOST_TEXTS)


class Relabelling(Schema):
    quotes: list[QuoteId] = Field(max_length=MOST_SELECTED)
    label: str = Field(max_length=LONGEST_LABEL, description="Blank takes the label away")
    was: str | None = Field(None, description="The label that you saw, so that nobody else's is overwritten")


class Label(Schema):
    label: str = Field(max_length=LONGEST_LABEL, description="Blank for the unlabelled")


class Renaming(Label):
    to: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_LABEL)]


class Skipped(Schema):
    skip: list[QuoteId] = Field([], max_length=MOST_SELECTED)


class Filter(Schema):
    search: Plain = ""
    label: Plain | None = Field(None, description="Blank for the unlabelled")
    guess: Plain | None = Field(None, description="With `label`, a cell of the confusion matrix")
    suspect: bool = Field(False, description="Only those that are probably mislabelled")
    offset: int = Field(0, ge=0, lt=2**31)


class Listed(Schema):
    id: UUID
    title: str
    url: str = Field(alias="get_absolute_url")


class VersionOut(Schema):
    number: int
    method: Method
    recipe: Recipe
    rows: int
    accuracy: float | None
    kept: bool
    created_at: datetime


class BatchOut(Schema):
    id: UUID
    name: str
    done: bool
    job_id: UUID | None


class State(Schema):
    id: UUID
    title: str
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


class QuoteOut(Schema):
    id: int
    text: str
    label: str
    labelled_by: str | None = Field(None, alias="labelled_by.username")
    guess: str | None = Field(None, alias="verdict.guess")
    confidence: float | None = Field(None, alias="verdict.confidence")


class Quotes(Schema):
    total: int
    quotes: list[QuoteOut]


class Figures(Schema):
    report: Report | None = None
    comparison: Comparison | None = None


class Point(Schema):
    id: int
    text: str
    label: str
    guess: str = Field(description="By a model that never saw the quote. Blank until the figures are in.")
    x: float
    y: float


class Round(Schema):
    text: str
    choices: list[str]
    label: str
    guess: str
