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


def entry_of(user: User, day: date) -> Entry | None:
    """Someone who played both with their account and as a guest has two. The account's own counts."""
    return entries(day).filter(player=user).order_by("as_guest").first()


@transaction.atomic
def enter(house: Project, user: User) -> Entry:
    """The person's entry for today, which is opened if need be. Everyone plays the model that the day began with."""
    Project.objects.select_for_update(no_key=True).get(pk=house.pk)
    puzzle = puzzle_of(today())
    if own := entry_of(user, puzzle.day):
        return own
    model = other.model if (other := entries(puzzle.day).first()) else find_model()
    return open_entry(
        Entry.Kind.DAILY,
        house,
        model,
        puzzle.opening,
        puzzle.rules,
        player=user,
        day=puzzle.day,
        as_guest=user.is_guest,
    )


def finishes(day: date) -> QuerySet[LedgerRecord]:
    """The last record of each entry that reached the phrase on the day, best first."""
    midnight = datetime.combine(day + timedelta(days=1), time(), UTC)
    records = LedgerRecord.objects.filter(entry__in=entries(day), ended="phrase", at__lt=midnight)
    return records.filter(entry__player__is_active=True).order_by("bits", "at")


def ranked_finishes(day: date) -> QuerySet[LedgerRecord]:
    """Leaves out entries that may have been a second try: a guest can drop their cookie, and a restore undoes moves."""
    return finishes(day).filter(entry__as_guest=False, entry__restored=False)


def forget(user: User) -> None:
    entries().filter(player=user).delete()
