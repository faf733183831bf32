"""The admin's page of demos and public pages."""

from collections import defaultdict
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from treadle.accounts.audit import audit
from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import User
from treadle.demos import exhibits, hourly_credits
from treadle.demos.models import DemoPolicy, Hidden, Report, Sandbox
from treadle.shell.forms import posted

VERDICTS = {"hide": exhibits.hide, "restore": exhibits.restore, "dismiss": exhibits.dismiss}


class PolicyForm(forms.ModelForm[DemoPolicy]):
    per_guest = forms.IntegerField(label="Credits an hour for each guest", min_value=1, max_value=10**6)
    in_total = forms.IntegerField(label="Credits an hour for all visitors", min_value=1, max_value=10**8)
    days_kept = forms.IntegerField(label="Days that an idle guest is kept", min_value=1, max_value=365)

    class Meta:
        model = DemoPolicy
        fields = ["enabled", "per_guest", "in_total", "days_kept"]


def overview(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = PolicyForm(posted(request), instance=DemoPolicy.current())
    if form.is_valid():
        DemoPolicy.objects.update(**form.cleaned_data)
        if changes := [f"{name} to {form.cleaned_data[name]}" for name in form.changed_data]:
            audit(request.user, f"set the demos' {', '.join(changes)}")
        messages.success(request, "Saved.")
        return redirect("admin-demos")
    reports = defaultdict(list)
    for report in Report.objects.order_by("at"):
        reports[report.exhibit].append(report)
    context = {
        "form": form,
        "guests": Sandbox.objects.filter(user__kind=User.Kind.GUEST).count(),
        "used": hourly_credits.used(hourly_credits.EVERYONE),
        "reported": [(exhibit, own) for each, own in reports.items() if (exhibit := exhibits.find(each))],
        "shown": [exhibit for section in exhibits.listed().values() for exhibit in section],
        "hidden": Hidden.objects.order_by("-at"),
    }
    return render(request, "demos/admin.html", context)


@require_POST
def judge(request: Request, exhibit_id: UUID) -> HttpResponse:
    require_admin(request.user)
    if not (verdict := VERDICTS.get(request.POST.get("verdict", ""))):
        raise Http404
    verdict(request.user, exhibit_id)
    return redirect("admin-demos")
