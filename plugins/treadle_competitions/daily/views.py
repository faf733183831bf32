"""The daily puzzle's board, desk and shared results. The public ones show no text that anyone wrote."""

from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from treadle.sdk.demos import demos_are_on, person_of
from treadle.sdk.links import shareable_url
from treadle.sdk.people import Request, public
from treadle_competitions.access import entry_for
from treadle_competitions.daily import attempts
from treadle_competitions.models import Entry
from treadle_competitions.science.puzzles import puzzle_of, trail

BOARD_ROWS = 50
TIE = 1e-9


@public
def board(request: HttpRequest) -> HttpResponse:
    today = attempts.today()
    try:
        day = date.fromisoformat(request.GET.get("day") or str(today))
    except ValueError as error:
        raise Http404 from error
    if not demos_are_on() or (day != today and not attempts.entries(day).exists()):
        raise Http404
    rows: list[dict[str, Any]] = []
    for record in attempts.ranked_finishes(day).select_related("entry__player")[:BOARD_ROWS]:
        place = rows[-1]["place"] if rows and record.bits - rows[-1]["bits"] < TIE else len(rows) + 1
        rows.append(
            {"place": place, "bits": record.bits, "entry": record.entry, "trail": trail(record.entry.line.steps)}
        )
    person, before = person_of(request), day - timedelta(days=1)
    context = {
        "puzzle": puzzle_of(day),
        "has_account": person and not person.is_guest,
        "is_today": day == today,
        "rows": rows,
        "players": attempts.entries(day).count(),
        "own": person and attempts.entry_of(person, day),
        "before": attempts.entries(before).exists() and before,
    }
    return render(request, "competitions/daily_board.html", context)


def desk(request: Request, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(attempts.entries(), pk=entry_for(request.user, entry_id).pk)
    return render(request, "competitions/daily_desk.html", _outcome(request, entry))


@public
def result(request: HttpRequest, entry_id: UUID) -> HttpResponse:
    context = _outcome(request, get_object_or_404(attempts.entries(), pk=entry_id))
    if not (demos_are_on() and context.get("place")):
        raise Http404
    return render(request, "competitions/daily_result.html", context)


def _outcome(request: HttpRequest, entry: Entry) -> dict[str, Any]:
    day = entry.day
    assert day
    context: dict[str, Any] = {
        "entry": entry,
        "day": day,
        "ranked": not (entry.as_guest or entry.restored),
        "phrase": entry.rules.phrase,
        "ended": entry.line.ended,
    }
    if context["ended"] and (own := attempts.finishes(day).filter(entry=entry).first()):
        rivals = attempts.ranked_finishes(day).exclude(entry=entry)
        moves = trail(entry.line.steps)
        link = shareable_url(request, reverse("competitions:daily-result", args=[entry.pk]))
        context |= {
            "bits": own.bits,
            "trail": moves,
            "place": rivals.filter(bits__lt=own.bits - TIE).count() + 1,
            "finishers": rivals.count() + 1,
            "share_line": f"Bit golf {day}: {own.bits:.2f} bits {moves} {link}",
        }
    return context
