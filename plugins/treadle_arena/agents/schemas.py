from uuid import UUID

from ninja import Schema

from treadle_arena.models import Agent
from treadle_arena.science.players import Spec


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
