from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from treadle.sdk.catalogue import offered_models
from treadle.sdk.errors import Refused
from treadle.sdk.people import Request, SignUpForm, User, limit_rate, public, sign_in
from treadle.sdk.projects import Project, project_for
from treadle.sdk.projects import Role as ProjectRole
from treadle.sdk.registries import scorers
from treadle_competitions import desks, joining, looms
from treadle_competitions.access import (
    PLUGIN,
    competition_for,
    competitions_of,
    entry_for,
    public_competitions,
    round_for,
)
from treadle_competitions.ballots import voice_of
from treadle_competitions.descriptions import describe, describe_next_ballot
from treadle_competitions.ledgers import NEEDS_LOCAL_MODEL
from treadle_competitions.models import Competition, Participant, Role, Round
from treadle_competitions.standings import championship
from treadle_competitions.terms import TEMPLATES, Terms
from treadle_competitions.votes import raw_votes

MOVES = {"draw": "Draw drafts", "pass": "Declare a pass", "trim": "Trim a draft", "write": "Write text"}
DECIDERS = {
    "pairs": "Judges compare pairs, blind",
    "rubric": "Judges mark against a rubric, blind",
    "scorer": "An automatic judge",
    "phrase": "Golf: the fewest bits to reach a phrase",
    "threshold": "Golf: the fewest bits to reach a score",
}


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin=PLUGIN)
    competitions = Competition.objects.filter(project=project).prefetch_related("rounds").order_by("-created_at")
    context = {"project": project, "competitions": competitions, "templates": TEMPLATES}
    return render(request, "competitions/home.html", context)


@public
def mine(request: HttpRequest) -> HttpResponse:
    joined = competitions_of(request.user) if request.user.pk else []
    seats = Participant.objects.filter(competition__in=joined, user=request.user.pk).select_related("team")
    seat_in = {seat.competition_id: seat for seat in seats}
    context = {
        "joined": [(each, seat_in[each.pk]) for each in joined],
        "competitions": [each for each in public_competitions() if each not in joined],
    }
    return render(request, "competitions/mine.html", context)


@public
def join(request: HttpRequest, secret: str) -> HttpResponse:
    limit_rate(request, "join link checks", 600)
    link = joining.find_link(secret)
    competition, team, problem = link.competition, request.POST.get("team", "")[:60].replace("\x00", ""), ""
    if request.user.pk and competition.participants.filter(user=request.user.pk).exists():
        messages.info(request, f"You have already joined {competition.title}, and nobody can have two places.")
        return redirect("competitions:mine")
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (isinstance(request.user, User) or form.is_valid()):
        user = request.user if isinstance(request.user, User) else form.save(commit=False)
        try:
            with transaction.atomic():
                if not user.pk:
                    limit_rate(request, "new accounts", 200, seconds=600)
                    user.kind = User.Kind.PLAYER
                    user.save()
                joining.join(competition, user, link.role, link.team or team, approved=not competition.approval)
        except Refused as refusal:
            problem = refusal.message
        else:
            sign_in(request, user)
            return redirect("competitions:mine")
    too_late = link.role == Role.PLAYER and competition.started
    context = {"link": link, "form": form, "team": team, "problem": problem, "too_late": too_late}
    return render(request, "competitions/join.html", context)


@public
def competition(request: HttpRequest, competition_id: UUID) -> HttpResponse:
    try:
        competition = competition_for(request.user, competition_id)
    except Http404:
        if request.user.pk:
            raise
        return redirect_to_login(request.get_full_path())
    overview = describe(competition)
    asked = [each for each in overview.rounds if str(each.number) == request.GET.get("round")]
    begun = [each for each in overview.rounds if each.phase != Round.Phase.REGISTRATION]
    shown = (asked or begun[-1:] or overview.rounds)[0]
    context = {
        "overview": overview,
        "round": shown,
        "terms": shown.terms,
        "decider": DECIDERS[shown.terms.decided_by],
        "moves": [MOVES[move].lower() for move in shown.terms.moves],
        "started": bool(begun),
        "voice": voice_of(shown.terms, competition.seat),
        "waiting": not competition.seat and competition.participants.filter(user=request.user.pk).exists(),
        "totals": championship(competition) if len(overview.rounds) > 1 else [],
    }
    return _page(request, "competition", competition, context)


def organise(request: Request, competition_id: UUID) -> HttpResponse:
    competition = competition_for(request.user, competition_id, "organise")
    context = {
        "rounds": competition.rounds.all(),
        "seats": competition.participants.select_related("user", "team").order_by("approved", "role", "team__name"),
        "roles": Role.choices,
        "started": competition.started,
        "log": competition.notices.select_related("user").order_by("-id")[:100],
    }
    return _page(request, "organise", competition, context)


def new(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, ProjectRole.EDITOR, PLUGIN)
    context = {"project": project, "call": f"POST competitions/projects/{project.pk}/competitions"}
    return render(request, "competitions/rules.html", context | _rules_form(request, project))


def new_round(request: Request, competition_id: UUID) -> HttpResponse:
    competition = competition_for(request.user, competition_id, "organise")
    context = {"call": f"POST competitions/{competition.pk}/rounds"} | _rules_form(request, competition.project)
    return _page(request, "rules", competition, context)


def rules(request: Request, round_id: UUID) -> HttpResponse:
    round_ = round_for(request.user, round_id, "organise")
    form = _rules_form(request, round_.competition.project, round_.terms)
    context = {"round": round_, "call": f"PATCH competitions/rounds/{round_.pk}"} | form
    return _page(request, "rules", round_.competition, context)


def judge(request: Request, round_id: UUID) -> HttpResponse:
    round_ = round_for(request.user, round_id, "take part")
    ballot = describe_next_ballot(round_, request.user)
    context = {"round": round_, "ballot": ballot, "total": ballot.done + ballot.remaining}
    return _page(request, "judge", round_.competition, context)


def votes(request: Request, round_id: UUID) -> HttpResponse:
    round_ = round_for(request.user, round_id, "organise")
    page = Paginator(raw_votes(round_), 100).get_page(request.GET.get("page"))
    return _page(request, "votes", round_.competition, {"round": round_, "votes": page})


def desk(request: Request, entry_id: UUID) -> HttpResponse:
    entry = entry_for(request.user, entry_id)
    competition_id = entry.round.competition_id if entry.round else entry.practice_for_id
    if not competition_id:  # Another plugin's entry has a page there.
        raise Http404
    context: dict[str, Any] = {"entry": entry, "line": entry.line, "barred": desks.barred(entry)}
    if node := looms.place_of(entry, request.user):
        try:
            path = looms.line_to(entry, node)
            context |= {"node": node, "path": path, "fault": looms.fault_in(entry, path)}
        except Refused as refusal:
            context["fault"] = refusal.message
    return _page(
        request, "desk" if entry.sealed else "open_desk", competition_for(request.user, competition_id), context
    )


def _page(request: HttpRequest, name: str, competition: Competition, context: dict[str, Any]) -> HttpResponse:
    """Only members of the project get its tabs, or learn its name."""
    project = competition.project if competition.in_project else None
    return render(request, f"competitions/{name}.html", {"competition": competition, "project": project} | context)


def _rules_form(request: Request, project: Project, terms: Terms | None = None) -> dict[str, Any]:
    chosen = request.GET.get("template", "")
    chosen = chosen if chosen in TEMPLATES else "story"
    return {
        "templates": TEMPLATES,
        "chosen": chosen,
        "terms": terms or TEMPLATES[chosen].terms,
        "models": offered_models(),
        "scorers": scorers.available(project),
        "moves": MOVES,
        "deciders": DECIDERS,
        "needs_local_model": NEEDS_LOCAL_MODEL,
    }
