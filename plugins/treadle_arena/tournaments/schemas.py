from datetime import datetime
from uuid import UUID

from ninja import Schema
from pydantic import Field

from treadle_arena.models import Tournament
from treadle_arena.science.plans import MOST_AGENTS, Caps, Plan


class NewTournament(Schema):
    title: str = Field("", max_length=100)
    agents: list[UUID] = Field(max_length=MOST_AGENTS)
    judge: UUID | None = Field(None, description="A fixed third-party judge.")
    plan: Plan = Plan()
    seed: str = Field("", pattern="^([0-9a-f]{2}){0,64}$", description="An exported seed, to repeat a tournament.")


class CapsChange(Caps, frozen=True):
    revision: str | None = None


class TournamentOut(Schema):
    id: UUID
    url: str
    title: str
    state: str
    created_at: datetime

    @staticmethod
    def resolve_url(tournament: Tournament) -> str:
        return tournament.get_absolute_url()
