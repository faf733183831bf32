from django.urls import path

from treadle_arena import views

urlpatterns = [
    path("<uuid:project_id>/", views.home, name="home"),
    path("<uuid:project_id>/new/", views.new, name="new"),
    path("<uuid:project_id>/play/", views.play, name="play"),
    path("<uuid:project_id>/agents/", views.agents, name="agents"),
    path("<uuid:project_id>/prompts/", views.prompts, name="prompts"),
    path("agents/<uuid:agent_id>/", views.agent, name="agent"),
    path("tournaments/<uuid:tournament_id>/", views.tournament, name="tournament"),
    path("games/<uuid:game_id>/", views.game, name="game"),
]
