"""When a round's phases end: setting those times, putting them off, and pausing the clock."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import pairwise

from django.db import transaction
from django.utils import timezone

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle_competitions.models import PHASE_ENDS, Competition, Round
from treadle_competitions.organise.audit_log import note
from treadle_competitions.play import desks
from treadle_competitions.watch.standings import publish_board

Phase = Round.Phase
Schedule = dict[str, datetime | None]
"""Any of `starts_at`, `closes_at` and `results_at`."""


@contextmanager
def locked_round(round_: Round) -> Iterator[Round]:
    """Lock and reload a round, and save it afterwards. Its competition is locked too, so no team joins meanwhile."""
    with transaction.atomic():
        competition = Competition.objects.select_for_update(no_key=True).get(pk=round_.competition_id)
        fresh = Round.objects.select_for_update(no_key=True).get(pk=round_.pk)
        fresh.competition = competition
        yield fresh
        fresh.save()
        publish_board(fresh.pk)


def set_times(round_: Round, schedule: Schedule) -> None:
    for phase, field in PHASE_ENDS.items():
        if field not in schedule:
            continue
        if field not in _ends_ahead(round_):
            raise Refused(f"The {phase} phase is over, so its end cannot be moved.", 409)
        if (time := schedule[field]) and time <= timezone.now():
            raise Refused(f"The {phase} phase would end in the past. Choose a later time, or none.")
        setattr(round_, field, time)
    times = [time for field in PHASE_ENDS.values() if (time := getattr(round_, field))]
    if any(earlier >= later for earlier, later in pairwise(times)):
        raise Refused("Writing must open before it closes, and close before the results.")


def postpone(round_: Round, delay: timedelta) -> list[Round]:
    """Put off every time still ahead in a locked round, and in the later rounds that have not opened.

    The delay is rounded up to whole minutes. Returns the later rounds.
    """
    delay = timedelta(minutes=math.ceil(delay / timedelta(minutes=1)))
    later = list(round_.competition.rounds.filter(number__gt=round_.number, phase=Phase.REGISTRATION))
    for each in (round_, *later):
        for field in _ends_ahead(each):
            if time := getattr(each, field):
                setattr(each, field, time + delay)
        each.save()
    desks.publish_all(round_)
    return later


def pause(round_: Round, since: datetime, reason: str) -> None:
    """Stop a locked round's clock until an organiser acts. If writing is open, nobody can move meanwhile."""
    round_.paused_at, round_.pause_reason = round_.paused_at or since, reason
    round_.save()
    announce(round_, None, f"Paused until an organiser acts. {reason}")
    desks.publish_all(round_)


def unpause(round_: Round) -> list[Round]:
    """Restart a locked round's clock with the time that it had left. Returns the later rounds that moved with it."""
    if not (since := round_.paused_at):
        return []
    round_.paused_at, round_.pause_reason = None, ""
    return postpone(round_, timezone.now() - since)


def announce(round_: Round, user: User | None, text: str) -> None:
    note(round_.competition, user, f"Round {round_.number}: {text}", announced=True)


def _ends_ahead(round_: Round) -> list[str]:
    order = Phase.values
    return [field for phase, field in PHASE_ENDS.items() if order.index(phase) >= order.index(round_.phase)]
