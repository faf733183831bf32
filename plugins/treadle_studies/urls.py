from django.urls import path

from treadle_studies.competition_bots import views as competition_bots
from treadle_studies.habits import views as habits
from treadle_studies.manage import views as manage
from treadle_studies.participants import views as participants
from treadle_studies.reports import views as reports
from treadle_studies.turing import views as turing

urlpatterns = [
    path("", habits.mine, name="mine"),
    path("<uuid:project_id>/", manage.home, name="home"),
    path("<uuid:project_id>/compare/", manage.new, {"page": "new_comparison"}, name="compare"),
    path("<uuid:project_id>/turing/", manage.new, {"page": "new_turing"}, name="turing"),
    path("<uuid:project_id>/enter/", competition_bots.enter, name="enter"),
    path("study/<uuid:study_id>/", manage.study, name="study"),
    path("study/<uuid:study_id>/curate/", turing.curate, name="curate"),
    path("work/<uuid:study_id>/", participants.work, name="work"),
    path("join/<secret>/", participants.join, name="join"),
    path("published/<uuid:public_id>/", reports.published, name="published"),
    path("published/<uuid:public_id>/data.csv", reports.published_data, {"form": "csv"}, name="published-csv"),
    path("published/<uuid:public_id>/data.xlsx", reports.published_data, {"form": "xlsx"}, name="published-xlsx"),
    path("published/<uuid:public_id>/data.json", reports.published_data, {"form": "json"}, name="published-json"),
]
