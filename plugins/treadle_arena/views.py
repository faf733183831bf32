from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import Project, Role, project_for
from treadle_arena import lobby, records, roster
from treadle_arena.access import agent_for, game_for, tournament_for
from treadle_arena.models import Game, PromptSet, Tournament
from treadle_arena.science.prompts import Prompts
from treadle_arena.sources import offered_sources

RECENT_GAMES = 15


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    tournaments = Tournament.objects.filter(project=project).select_related("created_by").order_by("-created_at")
    return _page(request, "home", project, tournaments=tournaments)


def new(request: Request, project_id: UUID) -> HttpResponse:
    return _page(request, "new", project_for(request.user, project_id, Role.EDITOR, "arena"))


def tournament(request: Request, tournament_id: UUID) -> HttpResponse:
    tournament = tournament_for(request.user, tournament_id)
    return _page(request, "tournament", tournament.project, tournament=tournament)


def agents(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    return _page(request, "agents", project, agents=roster.agents_in(project), sources=offered_sources(project))


def agent(request: Request, agent_id: UUID) -> HttpResponse:
    agent = agent_for(request.user, agent_id)
    versions = agent.versions.select_related("created_by")
    return _page(request, "agent", agent.project, agent=agent, spec=agent.latest.spec, versions=versions)


def prompts(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    roster.prompts_of(project)
    sets = [
        (each, [(name, field.title, each.fields[name]) for name, field in Prompts.model_fields.items()])
        for each in PromptSet.objects.filter(project=project).select_related("created_by")
    ]
    return _page(request, "prompts", project, sets=sets)


def play(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    mine = Game.objects.filter(Q(judge=request.user) | Q(witness=request.user), project=project)
    return _page(
        request,
        "play",
        project,
        agents=roster.agents_in(project),
        control=roster.control_of(project),
        seats=lobby.open_seats(project).exclude(created_by=request.user).select_related("created_by", "imitator"),
        games=mine.select_related("imitator", "target").order_by("-created_at")[:RECENT_GAMES],
        record=records.personal_record(project, request.user),
        claims=records.claims(records.begun_in(project)),
    )


def game(request: Request, game_id: UUID) -> HttpResponse:
    game = game_for(request.user, game_id)
    return _page(request, "game", game.project, game_id=game.pk, mode=game.get_mode_display())


def _page(request: Request, name: str, project: Project, **context: Any) -> HttpResponse:
    return render(request, f"arena/{name}.html", {"project": project, "page": name, **context})
