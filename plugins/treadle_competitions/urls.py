from django.urls import path

from treadle_competitions import daily_views, organiser_views, views

urlpatterns = [
    path("", views.mine, name="mine"),
    path("<uuid:project_id>/", views.home, name="home"),
    path("<uuid:project_id>/new/", organiser_views.new, name="new"),
    path("join/<secret>/", views.join, name="join"),
    path("watch/<uuid:competition_id>/", views.competition, name="competition"),
    path("organise/<uuid:competition_id>/", organiser_views.organise, name="organise"),
    path("organise/<uuid:competition_id>/new-round/", organiser_views.new_round, name="new-round"),
    path("rounds/<uuid:round_id>/rules/", organiser_views.rules, name="rules"),
    path("rounds/<uuid:round_id>/judge/", views.judge, name="judge"),
    path("rounds/<uuid:round_id>/votes/", organiser_views.votes, name="votes"),
    path("entries/<uuid:entry_id>/", views.desk, name="desk"),
    path("daily/", daily_views.board, name="daily"),
    path("daily/entries/<uuid:entry_id>/", daily_views.desk, name="daily-desk"),
    path("daily/results/<uuid:entry_id>/", daily_views.result, name="daily-result"),
]
