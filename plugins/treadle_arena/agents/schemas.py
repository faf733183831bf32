from uuid import UUID

from ninja import Schema
from pydantic import Field

from treadle_arena.models import Agent, Version
from treadle_arena.science.players import Spec


class SourceOut(Schema):
    key: str
    title: str
    local: bool


class VersionOut(Schema):
    id: int
    number: int
    label: str = Field(description="Its name and version, unique in the project.")
    revision: str
    spec: Spec

    @staticmethod
    def resolve_label(version: Version) -> str:
        return str(version)


class AgentChange(Spec, frozen=True):
    revision: str = Field(default="", description="The `latest.revision` that the change was made to.")


class AgentOut(Schema):
    id: UUID
    url: str
    latest: VersionOut

    @staticmethod
    def resolve_url(agent: Agent) -> str:
        return agent.get_absolute_url()
