from django.urls import path

from treadle_coiner.pages import views

urlpatterns = [
    path("<uuid:project_id>/", views.home, name="home"),
    path("<uuid:project_id>/lexicon/", views.section, {"name": "lexicon"}, name="lexicon"),
    path("<uuid:project_id>/lexicon/print/", views.dictionary, name="dictionary"),
    path("<uuid:project_id>/gaps/", views.section, {"name": "gaps"}, name="gaps"),
    path("<uuid:project_id>/game/", views.section, {"name": "game"}, name="game"),
    path("<uuid:project_id>/evolutions/", views.evolutions, name="evolutions"),
    path("searches/<uuid:search_id>/", views.search, name="search"),
    path("evolutions/<uuid:evolution_id>/", views.evolution, name="evolution"),
]
