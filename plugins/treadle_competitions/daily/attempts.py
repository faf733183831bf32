"""Playing the daily puzzle, and its board. Each person has one sealed entry a day, on dice of its own."""

from datetime import UTC, date, datetime, time, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from treadle.sdk.catalogue import find_model
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_competitions.models import Entry, LedgerRecord
from treadle_competitions.play.ledgers import open_entry
from treadle_competitions.science.puzzles import puzzle_of


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def entries(day: date | None = None) -> QuerySet[Entry]:
    played = Entry.objects.filter(kind=Entry.Kind.DAILY)
    return played.filter(day=day) if day else played


@transaction.atomic
def enter(house: Project, user: User) -> Entry:
    """Everyone plays the model that the day began with."""
    Project.objects.select_for_update(no_key=True).get(pk=house.pk)
    puzzle = puzzle_of(today())
    if own := entries(puzzle.day).filter(player=user).first():
        return own
    model = other.model if (other := entries(puzzle.day).first()) else find_model()
    return open_entry(Entry.Kind.DAILY, house, model, puzzle.opening, puzzle.rules, player=user, day=puzzle.day)


def finishes(day: date) -> QuerySet[LedgerRecord]:
    """The last record of each entry that reached the phrase on the day, best first."""
    midnight = datetime.combine(day + timedelta(days=1), time(), UTC)
    records = LedgerRecord.objects.filter(entry__in=entries(day), ended="phrase", at__lt=midnight)
    return records.filter(entry__player__is_active=True).order_by("bits", "at")


def forget(user: User) -> None:
    entries().filter(player=user).delete()
