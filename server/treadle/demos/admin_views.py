"""The admin's page of demos and public pages."""

from collections import defaultdict
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import User
from treadle.demos import exhibits, hourly_credits
from treadle.demos.models import DemoPolicy, Hidden, Report, Sandbox

DECISIONS = {"hide": exhibits.hide, "restore": exhibits.restore, "dismiss": exhibits.dismiss}


def overview(request: Request) -> HttpResponse:
    require_admin(request.user)
    reports = defaultdict(list)
    for report in Report.objects.order_by("at"):
        reports[report.exhibit].append(report)
    context = {
        "policy": DemoPolicy.current(),
        "guests": Sandbox.objects.filter(user__kind=User.Kind.GUEST).count(),
        "used": hourly_credits.used(hourly_credits.EVERYONE),
        "reported": [(exhibit, own) for each, own in reports.items() if (exhibit := exhibits.find(each))],
        "shown": [exhibit for section in exhibits.listed().values() for exhibit in section],
        "hidden": Hidden.objects.order_by("-at"),
    }
    return render(request, "demos/admin.html", context)


@require_POST
def moderate(request: Request, exhibit_id: UUID) -> HttpResponse:
    require_admin(request.user)
    if not (decision := DECISIONS.get(request.POST.get("decision", ""))):
        raise Http404
    decision(request.user, exhibit_id)
    return redirect("admin-demos")
