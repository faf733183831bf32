from typing import Annotated

from ninja import Field, Schema
from pydantic import StringConstraints

from treadle_quotes.readers.limits import LONGEST_LABEL
from treadle_quotes.schemas import Plain

MOST_SELECTED = 5000

QuoteId = Annotated[int, Field(ge=1, lt=2**63)]


class Relabelling(Schema):
    quotes: list[QuoteId] = Field(max_length=MOST_SELECTED)
    label: str = Field(max_length=LONGEST_LABEL, description="Blank takes the label away")
    was: str | None = Field(None, description="The label that you saw, so that nobody else's is overwritten")
    create: bool = Field(False, description="Use a name that was renamed or deleted for a new label")


class Label(Schema):
    label: str = Field(max_length=LONGEST_LABEL, description="Blank for the unlabelled")


class Renaming(Label):
    to: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_LABEL)]
    merge: bool = Field(True, description="If false, a name that would merge two labels is refused with 409")


class Skipped(Schema):
    skip: list[QuoteId] = Field([], max_length=MOST_SELECTED)


class Filter(Schema):
    search: Plain = Field("", max_length=1000)
    label: Plain | None = Field(None, description="Blank for the unlabelled")
    guess: Plain | None = Field(None, description="With `label`, a cell of the confusion matrix")
    suspect: bool = Field(False, description="Only those that are probably mislabelled")
    offset: int = Field(0, ge=0, lt=2**31)


class QuoteOut(Schema):
    id: int
    text: str
    label: str
    labelled_by: str | None = Field(None, alias="labelled_by.username")
    guess: str | None = None
    confidence: float | None = Field(None, alias="verdict.confidence")


class Quotes(Schema):
    total: int
    quotes: list[QuoteOut]


class Removed(Schema):
    removed: int
