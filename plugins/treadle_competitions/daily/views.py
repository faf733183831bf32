"""The daily puzzle's board, desk and shared results. The public ones show no text that anyone wrote."""

from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from treadle.sdk.demos import demos_are_on, person_of
from treadle.sdk.people import Request, public
from treadle_competitions.access import entry_for
from treadle_competitions.daily import attempts, puzzles, results
from treadle_competitions.models import Entry
from treadle_competitions.science.daily import streak


@public
def board(request: HttpRequest) -> HttpResponse:
    today = puzzles.today()
    try:
        day = date.fromisoformat(request.GET.get("day") or str(today))
    except ValueError as error:
        raise Http404 from error
    golf = "golf" in request.GET or (day != today and not attempts.entries(day).exists())
    entries = attempts.entries(day, golf)
    if not demos_are_on() or (golf and not entries.exists()):
        raise Http404
    person = person_of(request)
    played = results.days_played(person.pk) if person else set()
    context = {
        "day": day,
        "puzzle": entries.first() if golf else puzzles.puzzle_of(day),
        "has_account": person and not person.is_guest,
        "is_today": day == today,
        "rows": results.board(day, golf),
        "players": entries.count(),
        "own": person and attempts.entry_of(person, day, golf),
        "streak": streak(played, today if today in played else today - timedelta(days=1)),
        "has_golf": attempts.entries(day, golf=True).exists(),
        "earlier": attempts.all_entries().filter(day__lt=day).order_by("day").values_list("day", flat=True).last(),
    }
    return render(request, f"competitions/{'golf' if golf else 'daily'}_board.html", context)


def desk(request: Request, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(attempts.all_entries(), pk=entry_for(request.user, entry_id).pk)
    return render(request, _template(entry, "desk"), _context(request, entry))


@public
def result(request: HttpRequest, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(attempts.all_entries(), pk=entry_id)
    context = _context(request, entry)
    if not (demos_are_on() and context["result"]):
        raise Http404
    return render(request, _template(entry, "result"), context)


def _template(entry: Entry, page: str) -> str:
    return f"competitions/{'daily' if entry.theme else 'golf'}_{page}.html"


def _context(request: HttpRequest, entry: Entry) -> dict[str, Any]:
    assert entry.day
    puzzle = puzzles.puzzle_of(entry.day) if entry.theme else None
    return {"entry": entry, "day": entry.day, "puzzle": puzzle, **vars(results.outcome_of(request, entry))}
