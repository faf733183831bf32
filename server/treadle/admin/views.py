from collections import Counter
from importlib.metadata import entry_points

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import AuditEntry
from treadle.admin.jobs import jobs_in, overview
from treadle.admin.plugins import obstacles
from treadle.analytics.api import dashboard_for, every_dashboard
from treadle.jobs.models import Job
from treadle.plugins.discovery import GROUP, installed
from treadle.plugins.switches import enabled
from treadle.projects.models import Project
from treadle.text import storable

PER_PAGE = 50


def dashboard(request: Request, board: str) -> HttpResponse:
    title = dashboard_for(request, board).title
    tabs = [{"name": name, "title": each.title} for name, each in every_dashboard().items()]
    return render(request, "admin/dashboard.html", {"title": title, "boot": {"board": board, "tabs": tabs}})


def jobs(request: Request) -> HttpResponse:
    require_admin(request.user)
    state = request.GET.get("state", "")
    state = state if state in Job.State.values else ""
    page = Paginator(jobs_in(state), PER_PAGE).get_page(request.GET.get("page"))
    rows = [overview(job, request.user) for job in page]
    return render(request, "admin/jobs.html", {"page": page, "jobs": rows, "state": state, "states": Job.State.choices})


def plugins(request: Request) -> HttpResponse:
    require_admin(request.user)
    uses = Counter(name for names in Project.objects.values_list("plugins", flat=True) for name in names)
    packages = {entry.load().name: entry.dist for entry in entry_points(group=GROUP)}
    rows = [
        {
            "plugin": plugin,
            "package": packages[name],
            "on": name in enabled(),
            "obstacles": obstacles(plugin),
            "projects": uses[name],
            "needs": [installed()[needed].title for needed in plugin.requires],
        }
        for name, plugin in installed().items()
    ]
    return render(request, "admin/plugins.html", {"rows": rows, "absent": sorted(set(uses) - set(installed()))})


def audit_log(request: Request) -> HttpResponse:
    require_admin(request.user)
    search = storable(request.GET.get("search", "").strip())
    entries = AuditEntry.objects.filter(Q(text__icontains=search) | Q(user__username__icontains=search))
    page = Paginator(entries.select_related("user").order_by("-id"), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "admin/audit.html", {"page": page, "search": search})
