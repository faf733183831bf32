from collections import Counter
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from treadle.sdk.catalogue import offered_models
from treadle.sdk.people import Admission, Request, limit_rate, public
from treadle.sdk.projects import Role, project_for
from treadle.sdk.registries import scorers
from treadle_competitions.sdk.science import MOST_DRAFTS
from treadle_competitions.sdk.teams import taking_teams
from treadle_studies import access, exports, imitators, running, seats
from treadle_studies.access import PLUGIN, seat_for, study_for
from treadle_studies.charts import habits_charts
from treadle_studies.designs import STOCK_JUDGE, TOOLS, BotDesign, Comparison, Imitation
from treadle_studies.efficiency import efficiency_of
from treadle_studies.fooling import may_judge
from treadle_studies.models import Seat, Study
from treadle_studies.reports import report
from treadle_studies.tasks import TASKS
from treadle_studies.work import work_of

RUNGS = [2**power for power in range(MOST_DRAFTS.bit_length())]


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin=PLUGIN)
    return _page(
        request, "home", project=project, studies=Study.objects.filter(project=project).order_by("-created_at")
    )


def new(request: Request, project_id: UUID, page: str) -> HttpResponse:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    return _page(
        request,
        page,
        project=project,
        models=[model for model in offered_models() if model.is_local],
        scorers=scorers.available(project),
        stock_judge=STOCK_JUDGE,
        tasks=TASKS,
        tools=TOOLS,
        rungs=RUNGS,
        design=Imitation() if page == "new_turing" else Comparison(),
    )


def enter(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    taking = {str(each.id): each for each in taking_teams(project)}
    chosen = taking.get(request.GET.get("competition", ""), next(iter(taking.values()), None))
    context = {"competitions": taking.values(), "competition": chosen, "scorers": scorers.available(project)}
    return _page(request, "new_entrant", project=project, **context)


def study(request: Request, study_id: UUID) -> HttpResponse:
    study = study_for(request.user, study_id)
    context = {"project": study.project, "study": study, "sections": report(study)}
    context["public_link"] = study.public_url and request.build_absolute_uri(study.public_url)
    if study.kind == Study.Kind.TURING:
        rungs = study.rungs.select_related("version")
        return _page(request, "turing", **context, rungs=rungs, may_judge=may_judge(study, request.user.pk))
    return _page(
        request,
        "comparison",
        **context,
        is_running=running.is_running(study),
        seat=study.seats.filter(user=request.user).first(),
        roles=Counter(study.seats.values_list("role", flat=True)).items(),
        states=sorted(Counter(study.attempts.exclude(seat=None).values_list("state", flat=True)).items()),
        scorers=scorers.available(study.project),
        rungs=RUNGS,
        bot=BotDesign(),
    )


def curate(request: Request, study_id: UUID) -> HttpResponse:
    study = access.turing_for(request.user, study_id)
    reply = imitators.awaited(study, request.user)
    due = reply and reply.created_at + imitators.CURATING_TIME
    return _page(request, "curate", project=study.project, study=study, reply=reply, due=due)


def work(request: Request, study_id: UUID) -> HttpResponse:
    seat = seat_for(request.user, study_id)
    is_member = seat.study.project.memberships.filter(user=request.user).exists()
    return _page(request, "work", study_id=study_id, work=work_of(seat), is_member=is_member)


def mine(request: Request) -> HttpResponse:
    own, efficiency = (
        Seat.objects.filter(user=request.user).select_related("study__project"),
        efficiency_of(request.user),
    )
    return _page(
        request,
        "mine",
        seats=[seat for seat in own if seat.study.project.uses(PLUGIN)],
        efficiency=efficiency,
        charts=habits_charts(efficiency.stretches) if len(efficiency.stretches) > 1 else [],
    )


@public
def join(request: HttpRequest, secret: str) -> HttpResponse:
    limit_rate(request, "join link checks", 600)
    link, admission = seats.find_link(secret), Admission(request)
    if admission.is_wanted():
        return redirect(admission.admit(lambda user: seats.join(link.study, user, link.role)))
    return _page(request, "join", title=link.study.title, role=link.role, form=admission.form)


@public
def published(request: HttpRequest, public_id: UUID) -> HttpResponse:
    limit_rate(request, "published studies", 60)
    study = access.published(public_id)
    return _page(request, "published", study=study, sections=report(study))


@public
def published_data(request: HttpRequest, public_id: UUID, form: exports.Format) -> HttpResponse:
    """A page and not an endpoint, so that it closes when the admin hides the study."""
    limit_rate(request, "published studies", 60)
    return exports.export(access.published(public_id), form)


def _page(request: HttpRequest, name: str, /, **context: Any) -> HttpResponse:
    return render(request, f"studies/{name}.html", context)
