from django.urls import path

from treadle_arena.agents import views as agents
from treadle_arena.games import views as games
from treadle_arena.prompts import views as prompts
from treadle_arena.tournaments import views as tournaments

urlpatterns = [
    path("<uuid:project_id>/", tournaments.home, name="home"),
    path("<uuid:project_id>/new/", tournaments.new, name="new"),
    path("<uuid:project_id>/play/", games.play, name="play"),
    path("<uuid:project_id>/agents/", agents.agents, name="agents"),
    path("<uuid:project_id>/prompts/", prompts.prompts, name="prompts"),
    path("agents/<uuid:agent_id>/", agents.agent, name="agent"),
    path("tournaments/<uuid:tournament_id>/", tournaments.tournament, name="tournament"),
    path("games/<uuid:game_id>/", games.game, name="game"),
]
