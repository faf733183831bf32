from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import project_for
from treadle_arena.access import game_for
from treadle_arena.agents import roster
from treadle_arena.games import lobby, records
from treadle_arena.models import Game

RECENT_GAMES = 15


def play(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    mine = Game.objects.filter(Q(judge=request.user) | Q(witness=request.user), project=project).order_by("-created_at")
    context = {
        "project": project,
        "agents": roster.agents_in(project),
        "control": roster.control_of(project),
        "seats": lobby.open_seats(project).exclude(created_by=request.user).select_related("created_by", "imitator"),
        "open_games": lobby.open_games(request.user).select_related("project"),
        "games": mine.filter(state=Game.State.OVER).select_related("imitator", "target")[:RECENT_GAMES],
        "record": records.personal_record(project, request.user),
        "claims": records.claims(records.begun_in(project)),
    }
    return render(request, "arena/play.html", context)


def game(request: Request, game_id: UUID) -> HttpResponse:
    game = game_for(request.user, game_id)
    return render(
        request, "arena/game.html", {"project": game.project, "game_id": game.pk, "mode": game.get_mode_display()}
    )
