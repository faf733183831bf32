"""What the API takes and gives, where no dataclass of the plugin says it already."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, model_validator

from treadle_competitions.models import Ballot, Role
from treadle_competitions.quotes import Suggestion
from treadle_competitions.science.rules import MOST_CUTS, MOST_DRAFT_TOKENS, MOST_DRAFTS
from treadle_competitions.terms import HIGHEST_MARK, LOWEST_MARK, Terms

MOST_TYPED = 4000
SCHEDULE = {"starts_at", "closes_at", "results_at"}

Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Drafts = Annotated[list[int], Field(max_length=MOST_DRAFTS)]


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
    template: Literal["story", "debate", "golf"] = "story"


class Options(BaseModel):
    title: Title = "Untitled"
    team_size: int = Field(2, ge=1, le=20)
    public: bool = Field(False, description="Anyone can watch, and those signed in can ask to join.")
    approval: bool = Field(False, description="Those who come by a link wait for an organiser too.")


class NewCompetition(Options, NewRound):
    pass


class RoundOut(BaseModel):
    id: UUID
    number: int
    url: str
    phase: str
    model: str
    terms: Terms = Field(description="Until writing opens, only organisers get the prompt, phrase and target.")
    starts_at: datetime | None
    closes_at: datetime | None
    results_at: datetime | None
    seed_hash: str
    head: str
    heads: dict[str, str] = Field(description="Of each entry's chain, by pseudonym")
    seed: str = Field(description="Blank until writing has closed for good")
    entry: UUID | None = Field(description="Your team's")
    board_topic: str


class Listed(BaseModel):
    id: UUID
    title: str
    url: str


class TeamOut(BaseModel):
    id: UUID
    name: str
    members: list[str]
    disqualified: str


class CompetitionOut(Listed, Options):
    role: str | None
    teams: list[TeamOut]
    rounds: list[RoundOut]
    announcements: list[tuple[datetime, str]]


class SeatOut(BaseModel):
    id: int
    name: str
    role: str
    team: str | None
    approved: bool


class Joining(BaseModel):
    team: str = Field("", max_length=60, description="The name of the team that a player starts")


class Asking(Joining):
    role: Role = Role.PLAYER


class NewLink(BaseModel):
    role: Role = Role.PLAYER


class Url(BaseModel):
    url: str


class Announcement(BaseModel):
    text: Reason


class Grounds(BaseModel):
    reason: Reason


class Voiding(Grounds):
    scope: Literal["vote", "judge"] = "vote"


class Advance(BaseModel):
    phase: Literal["registration", "writing", "judging"] = Field(description="The phase to end")


class Extension(BaseModel):
    minutes: int = Field(ge=1, le=60 * 24 * 30)


class Move(BaseModel):
    move: int = Field(description="The desk's `move`")


class NewDraw(Move):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)
    length: int = Field(24, ge=1, le=MOST_DRAFT_TOKENS)
    may_pass: bool = False
    cuts: int = Field(0, ge=0, le=MOST_CUTS)


class Choice(Move):
    action: Literal["accept", "trim", "pass"]
    drafts: Drafts = []
    cut: int = Field(0, ge=0, lt=MOST_CUTS)


class Likes(Move):
    drafts: Drafts = []


class Typing(BaseModel):
    text: str = Field("", max_length=MOST_TYPED)


class Writing(Move, Typing):
    pass


class QuoteOut(BaseModel):
    move: int
    price: float
    text: str = Field(description="As much as the entry would take")
    ends_entry: bool
    suggestions: list[Suggestion]


class Path(BaseModel):
    node: int = Field(ge=1, lt=2**63)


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


class Shown(BaseModel):
    prompt: str
    side: str
    text: str


class BallotOut(BaseModel):
    id: UUID | None = Field(description="None when you have nothing left to judge")
    entries: list[Shown] = Field(description="The left one first")
    rubric: list[str]
    done: int
    remaining: int
