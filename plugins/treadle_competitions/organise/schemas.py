"""What the organiser's endpoints take."""

from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from treadle_competitions.schemas import Options, Reason, WithReason
from treadle_competitions.science.terms import Terms

SCHEDULE = {"starts_at", "closes_at", "results_at"}
REVISION = Field(None, description="The `revision` that you last saw. If it has changed since, the answer is 409.")


class RoundChange(Terms):
    """Terms that are left out stay as they are or, in a new round, as its template has them."""

    model: str | None = Field(None, description="A name in the catalogue")
    starts_at: AwareDatetime | None = None
    closes_at: AwareDatetime | None = None
    results_at: AwareDatetime | None = None

    def terms_over(self, base: Terms) -> Terms:
        return base.model_copy(update=self.model_dump(include=set(Terms.model_fields), exclude_unset=True))

    def schedule(self) -> dict[str, Any]:
        return self.model_dump(include=SCHEDULE, exclude_unset=True)


class NewRound(RoundChange):
    template: Literal["story", "drift", "debate", "golf"] = "story"


class NewCompetition(Options, NewRound):
    pass


class Announcement(BaseModel):
    text: Reason


class Advance(BaseModel):
    phase: Literal["registration", "writing", "judging"] = Field(description="The phase to end")


class Extension(BaseModel):
    minutes: int = Field(ge=1, le=60 * 24 * 30)


class RoundEdit(RoundChange):
    revision: str | None = REVISION


class OptionsEdit(Options):
    revision: str | None = REVISION


class Disqualification(WithReason):
    published: bool = Field(False, description="Whether to change rounds whose results are out, too")
    revision: str | None = REVISION


class NewScorer(BaseModel):
    scorer: str = Field(min_length=1, max_length=200, description="The key of an automatic judge")


class LogLine(BaseModel):
    at: datetime
    by: str | None
    text: str
