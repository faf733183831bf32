from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from treadle.accounts.authentication import Request
from treadle.plugins.switches import enabled
from treadle.projects import api
from treadle.projects.access import project_for
from treadle.projects.models import Role


def projects(request: Request) -> HttpResponse:
    mine = list(api.list_projects(request))
    context = {
        "current": [each for each in mine if not each.archived],
        "archived": [each for each in mine if each.archived],
        "plugins": enabled().values(),
    }
    return render(request, "projects/list.html", context)


def overview(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id)
    activity = project.activity.select_related("user").order_by("-id")[:50]
    return render(request, "projects/overview.html", {"project": project, "activity": activity})


def settings(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id)
    context = {
        "project": project,
        "owner": project.role == Role.OWNER,
        "members": project.memberships.select_related("user").order_by("id"),
        "open_links": project.invitations.filter(expires_at__gt=timezone.now()).count(),
        "plugins": enabled().values(),
        "roles": Role.choices,
    }
    return render(request, "projects/settings.html", context)
