from uuid import UUID

from django.db.models import QuerySet
from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_arena.access import agent_for
from treadle_arena.agents import roster, schemas
from treadle_arena.agents.sources import Source, offered_sources
from treadle_arena.models import Agent
from treadle_arena.science.players import Spec

router = Router()


@router.get("/projects/{uuid:project_id}/sources", response=list[schemas.SourceOut])
def list_sources(request: Request, project_id: UUID) -> list[Source]:
    """What an agent can be made from."""
    return offered_sources(project_for(request.user, project_id, plugin="arena"))


@router.get("/projects/{uuid:project_id}/agents", response=list[schemas.AgentOut])
def list_agents(request: Request, project_id: UUID) -> QuerySet[Agent]:
    return roster.agents_in(project_for(request.user, project_id, plugin="arena"))


@router.post("/projects/{uuid:project_id}/agents", response=schemas.AgentOut)
def create_agent(request: Request, project_id: UUID, body: Spec) -> Agent:
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    return agent_for(request.user, once(request, lambda: roster.enrol(project, request.user, body).agent_id))


@router.post("/projects/{uuid:project_id}/agents/ready-made", response=list[schemas.AgentOut])
def add_ready_made_agents(request: Request, project_id: UUID) -> list[Agent]:
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    return [version.agent for version in roster.ready_made(project, request.user)]


@router.patch("/agents/{uuid:agent_id}", response=schemas.AgentOut)
def revise_agent(request: Request, agent_id: UUID, body: schemas.AgentChange) -> Agent:
    """Makes a new version, unless nothing differs. Optional fields that are left out keep their values."""
    agent = agent_for(request.user, agent_id, Role.EDITOR)
    roster.revise(agent, request.user, body.model_dump(exclude_unset=True, exclude={"revision"}), body.revision or None)
    return agent_for(request.user, agent_id)


@router.delete("/agents/{uuid:agent_id}/examples", response=schemas.AgentOut)
def remove_examples(request: Request, agent_id: UUID) -> Agent:
    """Makes a new version without the examples, such as those that a closed loop added."""
    roster.revise(agent_for(request.user, agent_id, Role.EDITOR), request.user, {"examples": ()})
    return agent_for(request.user, agent_id)


@router.delete("/agents/{uuid:agent_id}")
def retire_agent(request: Request, agent_id: UUID) -> None:
    """Its versions and results stay."""
    roster.retire(agent_for(request.user, agent_id, Role.EDITOR))
