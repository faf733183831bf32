"""What the endpoints for judging take and return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, model_validator

from treadle_competitions.models import Ballot
from treadle_competitions.schemas import WithReason
from treadle_competitions.science.terms import HIGHEST_MARK, LOWEST_MARK


@dataclass(frozen=True)
class Progress:
    done: int
    """Ballots that were cast and still count."""
    remaining: int


class VoidRequest(WithReason):
    scope: Literal["vote", "judge"] = "vote"


class Vote(BaseModel):
    verdict: Ballot.Verdict | None = None
    marks: list[Annotated[int, Field(ge=LOWEST_MARK, le=HIGHEST_MARK)]] = Field([], max_length=8)

    @model_validator(mode="before")
    @classmethod
    def _gather(cls, sent: Any) -> Any:
        """A form sends its marks as mark_1, mark_2 and so on."""
        if isinstance(sent, dict) and "mark_1" in sent:
            return {"marks": [mark for name, mark in sorted(sent.items()) if name.startswith("mark_")]}
        return sent


class ShownEntry(BaseModel):
    prompt: str
    side: str
    text: str


class BallotOut(BaseModel):
    id: UUID | None = Field(description="None when you have nothing left to judge")
    entries: list[ShownEntry] = Field(description="The left one first")
    rubric: list[str]
    done: int
    remaining: int
    previous: UUID | None = Field(description="The last ballot that you cast, which you can take back")


class RawVote(BaseModel):
    ballot: UUID
    judge: str | None
    audience: bool
    left: str
    right: str | None
    verdict: str
    marks: list[int]
    cast_at: datetime
    void_reason: str
