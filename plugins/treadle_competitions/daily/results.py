"""The daily puzzle's board, places and streaks. The warmest text wins, and then the one that cost fewer bits."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from treadle.sdk.links import shareable_url
from treadle_competitions.daily import attempts, puzzles
from treadle_competitions.models import Entry, LedgerRecord
from treadle_competitions.science import daily

BOARD_ROWS = 50
TIE = 1e-9


@dataclass(frozen=True)
class DailyResult:
    warmth: int | None
    """It is null in golf."""
    bits: float
    trail: str
    place: int
    finishers: int
    streak: int
    share_line: str


@dataclass(frozen=True)
class DailyOutcome:
    par: int | None
    """It is null until the bot has played."""
    ranked: bool
    late: bool
    """Whether the entry ended after its day did, so that it has no result."""
    result: DailyResult | None


@dataclass(frozen=True)
class BoardRow:
    place: int
    entry: Entry
    bits: float
    trail: str


def board(day: date, golf: bool) -> list[BoardRow]:
    rows: list[BoardRow] = []
    for record in _ranked(_finishes(day, golf)).select_related("entry__player")[:BOARD_ROWS]:
        entry = record.entry
        ties = rows and rows[-1].entry.automatic_score == entry.automatic_score and record.bits - rows[-1].bits < TIE
        rows.append(BoardRow(rows[-1].place if ties else len(rows) + 1, entry, record.bits, _trail(entry)))
    return rows


def outcome_of(request: HttpRequest, entry: Entry) -> DailyOutcome:
    assert entry.day
    golf = not entry.theme
    par = None if golf else puzzles.puzzle_of(entry.day).par
    return DailyOutcome(
        par=par,
        ranked=not (entry.as_guest or entry.restored),
        late=entry.records.filter(at__gte=_end_of(entry.day)).exclude(ended="").exists(),
        result=_result_of(request, entry, par),
    )


def days_played(user_id: int | None) -> set[date]:
    """The days on which someone finished the puzzle in time."""
    last_records = LedgerRecord.objects.filter(entry__in=attempts.all_entries().filter(player=user_id))
    ends = last_records.exclude(ended="").values_list("entry__day", "at")
    return {day for day, at in ends if day and at < _end_of(day)}


def _result_of(request: HttpRequest, entry: Entry, par: int | None) -> DailyResult | None:
    assert entry.day
    finishes = _finishes(entry.day, golf=not entry.theme)
    if not (own := finishes.filter(entry=entry).first()):
        return None
    rivals, trail = _ranked(finishes).exclude(entry=entry), _trail(entry)
    streak = daily.streak(days_played(entry.player_id), entry.day)
    ahead, warmth = Q(bits__lt=own.bits - TIE), None
    if entry.automatic_score is None:
        words = [f"Bit golf {entry.day}: {own.bits:.2f} bits", trail]
    else:
        warmth = round(entry.automatic_score)
        ahead = Q(entry__automatic_score__gt=warmth) | (Q(entry__automatic_score=warmth) & ahead)
        words = [f"Drift {entry.day}: {warmth}°", "" if par is None else f"(par {par}°)", trail]
        words.append(f"🔥{streak}" if streak > 1 else "")
    words.append(shareable_url(request, reverse("competitions:daily-result", args=[entry.pk])))
    place = rivals.filter(ahead).count() + 1
    return DailyResult(warmth, own.bits, trail, place, rivals.count() + 1, streak, " ".join(filter(None, words)))


def _finishes(day: date, golf: bool) -> QuerySet[LedgerRecord]:
    """The last record of each entry that has a result and ended in time, best first."""
    records = LedgerRecord.objects.filter(
        entry__in=attempts.entries(day, golf), at__lt=_end_of(day), entry__player__is_active=True
    )
    done = records.filter(ended="phrase") if golf else records.exclude(ended="").exclude(entry__automatic_score=None)
    return done.order_by("-entry__automatic_score", "bits", "at")


def _ranked(finishes: QuerySet[LedgerRecord]) -> QuerySet[LedgerRecord]:
    """Leaves out entries that may have been a second try: a guest can drop their cookie, and a restore undoes moves."""
    return finishes.filter(entry__as_guest=False, entry__restored=False)


def _trail(entry: Entry) -> str:
    return daily.warmth_trail(entry.warmth) if entry.theme else daily.golf_trail(entry.line.steps)


def _end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)
