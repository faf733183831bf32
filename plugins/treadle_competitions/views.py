"""The pages of players, judges and spectators."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from treadle.sdk.errors import Refused
from treadle.sdk.people import Admission, Request, limit_rate, public
from treadle.sdk.projects import project_for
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
from treadle_competitions.championship import championship
from treadle_competitions.descriptions import describe, describe_next_ballot
from treadle_competitions.models import Competition, Participant, Role, Round
from treadle_competitions.terms import MOVES, TEMPLATES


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
    if request.user.pk and competition.participants.filter(user=request.user.pk, approved=True).exists():
        messages.info(request, f"You have already joined {competition.title}, and nobody can have two places.")
        return redirect(competition)
    if (admission := Admission(request)).is_wanted():
        approved = not competition.approval
        try:
            admission.admit(
                lambda user: joining.join(competition, user, link.role, link.team or team, approved=approved)
            )
        except Refused as refusal:
            problem = refusal.message
        else:
            return redirect("competitions:mine" if competition.approval else competition)
    too_late = link.role == Role.PLAYER and competition.started
    context = {"link": link, "form": admission.form, "team": team, "problem": problem, "too_late": too_late}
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
    totals = championship(competition) if len(overview.rounds) > 1 else []
    is_over = all(each.phase == Round.Phase.RESULTS for each in overview.rounds)
    context = {
        "overview": overview,
        "round": shown,
        "terms": shown.terms,
        "moves": [MOVES[move].lower() for move in shown.terms.moves],
        "started": bool(begun),
        "voice": voice_of(shown.terms, competition.seat),
        "waiting": not competition.seat and competition.participants.filter(user=request.user.pk).first(),
        "totals": totals,
        "champions": [each.team for each in totals if is_over and each.rank == 1 and each.total],
    }
    return page_of(request, "competition", competition, context)


def judge(request: Request, round_id: UUID) -> HttpResponse:
    round_ = round_for(request.user, round_id, "take part")
    if round_.phase != Round.Phase.JUDGING:
        messages.info(request, "This round is not being judged now.")
        return redirect(round_)
    ballot = describe_next_ballot(round_, request.user)
    context = {"round": round_, "ballot": ballot, "total": ballot.done + ballot.remaining}
    return page_of(request, "judge", round_.competition, context)


def desk(request: Request, entry_id: UUID) -> HttpResponse:
    entry = entry_for(request.user, entry_id)
    competition_id = entry.round.competition_id if entry.round else entry.practice_for_id
    if not competition_id:  # Another plugin's entry has a page there.
        raise Http404
    competition = competition_for(request.user, competition_id)
    if entry.sealed:
        return page_of(request, "desk", competition, {"entry": entry})
    context = {"entry": entry, "barred": desks.barred(entry), "terms": looms.terms_of(entry)}
    return page_of(request, "open_desk", competition, context)


def page_of(request: HttpRequest, name: str, competition: Competition, context: dict[str, Any]) -> HttpResponse:
    """Only members of the project get its tabs, or learn its name."""
    project = competition.project if competition.in_project else None
    return render(request, f"competitions/{name}.html", {"competition": competition, "project": project} | context)
