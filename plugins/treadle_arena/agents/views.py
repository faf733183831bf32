from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import project_for
from treadle_arena.access import agent_for
from treadle_arena.agents import roster
from treadle_arena.agents.sources import offered_sources


def agents(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    return render(
        request,
        "arena/agents.html",
        {"project": project, "agents": roster.agents_in(project), "sources": offered_sources(project)},
    )


def agent(request: Request, agent_id: UUID) -> HttpResponse:
    agent = agent_for(request.user, agent_id)
    versions = agent.versions.select_related("created_by")
    return render(
        request,
        "arena/agent.html",
        {"project": agent.project, "agent": agent, "spec": agent.latest.spec, "versions": versions},
    )
