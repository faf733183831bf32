"""The lists of competitions, and a competition's own page."""

from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request, public
from treadle.sdk.projects import project_for
from treadle_competitions.access import (
    PLUGIN,
    competition_for,
    competitions_of,
    left_to_admins,
    public_competitions,
    without_organiser,
)
from treadle_competitions.judge.ballots import voter_role
from treadle_competitions.models import Competition, Participant, Round
from treadle_competitions.organise.round_templates import TEMPLATES
from treadle_competitions.science.terms import MOVES
from treadle_competitions.watch.championship import championship
from treadle_competitions.watch.overviews import describe
from treadle_competitions.watch.pages import page_of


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
        "unattended": left_to_admins() if getattr(request.user, "is_admin", False) else [],
        "competitions": [each for each in public_competitions() if each not in joined],
    }
    return render(request, "competitions/mine.html", context)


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
        "voter": voter_role(shown.terms, competition.seat),
        "waiting": not competition.seat and competition.participants.filter(user=request.user.pk).first(),
        "unattended": not is_over and without_organiser().filter(pk=competition.pk).exists(),
        "totals": totals,
        "champions": [each.team for each in totals if is_over and each.rank == 1 and each.total],
    }
    return page_of(request, "competition", competition, context)
