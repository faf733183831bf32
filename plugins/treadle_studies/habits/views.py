from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle_studies.access import PLUGIN
from treadle_studies.habits.efficiency import efficiency_of
from treadle_studies.models import Seat
from treadle_studies.reports.charts import habits_charts


def mine(request: Request) -> HttpResponse:
    own = Seat.objects.filter(user=request.user).select_related("study__project")
    efficiency = efficiency_of(request.user)
    context = {
        "seats": [seat for seat in own if seat.study.project.uses(PLUGIN)],
        "efficiency": efficiency,
        "charts": habits_charts(efficiency.stretches) if len(efficiency.stretches) > 1 else [],
    }
    return render(request, "studies/mine.html", context)
