from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle.sdk.registries import scorers
from treadle_competitions.sdk.teams import taking_teams
from treadle_studies.access import PLUGIN


def enter(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    taking = {str(each.id): each for each in taking_teams(project)}
    chosen = taking.get(request.GET.get("competition", ""), next(iter(taking.values()), None))
    context = {"competitions": taking.values(), "competition": chosen, "scorers": scorers.available(project)}
    return render(request, "studies/new_entrant.html", context | {"project": project})
