from ninja import Field, Schema

from treadle_quotes.science.records import Comparison, Report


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
