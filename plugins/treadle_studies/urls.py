from django.urls import path

from treadle_studies import views

urlpatterns = [
    path("", views.mine, name="mine"),
    path("<uuid:project_id>/", views.home, name="home"),
    path("<uuid:project_id>/compare/", views.new, {"page": "new_comparison"}, name="compare"),
    path("<uuid:project_id>/turing/", views.new, {"page": "new_turing"}, name="turing"),
    path("<uuid:project_id>/enter/", views.enter, name="enter"),
    path("study/<uuid:study_id>/", views.study, name="study"),
    path("study/<uuid:study_id>/curate/", views.curate, name="curate"),
    path("work/<uuid:study_id>/", views.work, name="work"),
    path("join/<secret>/", views.join, name="join"),
    path("published/<uuid:public_id>/", views.published, name="published"),
    path("published/<uuid:public_id>/data.csv", views.published_data, {"form": "csv"}, name="published-csv"),
    path("published/<uuid:public_id>/data.json", views.published_data, {"form": "json"}, name="published-json"),
]
