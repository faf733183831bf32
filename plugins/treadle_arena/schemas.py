from datetime import datetime
from typing import Literal
from uuid import UUID

from ninja import Schema
from pydantic import Field

from treadle_arena.models import Agent, Game, Tournament
from treadle_arena.plans import MOST_AGENTS, Plan
from treadle_arena.science.players import Spec
from treadle_arena.science.prompts import Prompts
from treadle_arena.science.transcript import Arm


class SourceOut(Schema):
    key: str
    title: str
    local: bool


class VersionOut(Schema):
    id: int
    number: int
    spec: Spec


class AgentOut(Schema):
    id: UUID
    url: str
    latest: VersionOut

    @staticmethod
    def resolve_url(agent: Agent) -> str:
        return agent.get_absolute_url()


class PromptsOut(Schema):
    number: int
    prompts: Prompts


class NewTournament(Schema):
    title: str = Field("", max_length=100)
    agents: list[UUID] = Field(max_length=MOST_AGENTS)
    judge: UUID | None = Field(None, description="A fixed third-party judge.")
    plan: Plan = Plan()


class TournamentOut(Schema):
    id: UUID
    url: str
    title: str
    state: str
    created_at: datetime

    @staticmethod
    def resolve_url(tournament: Tournament) -> str:
        return tournament.get_absolute_url()


class NewGame(Schema):
    mode: Game.Mode
    seat: Literal["judge", "twin"] = Field("judge", description='In the mode "twins".')
    imitator: UUID | None = Field(None, description='In the modes "twins" and "referee".')
    target: UUID | None = Field(None, description='In the modes "imitate" and "referee".')
    turns: int = Field(2, ge=1, le=10)


class NewMessage(Schema):
    text: str


class NewGuess(Schema):
    arm: Arm
