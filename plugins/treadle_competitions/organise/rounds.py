"""Adding, changing and removing rounds."""

from datetime import datetime
from itertools import pairwise

from django.db import transaction
from django.utils import timezone

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.registries import find_scorer
from treadle_competitions.models import Competition, Round
from treadle_competitions.organise.audit_log import note
from treadle_competitions.organise.phases import DUE, changing, wind_clock
from treadle_competitions.play import desks
from treadle_competitions.play.ledgers import NEEDS_LOCAL_MODEL, locked
from treadle_competitions.science.terms import Terms

MOST_ROUNDS = 100
Schedule = dict[str, datetime | None]
"""Any of `starts_at`, `closes_at` and `results_at`."""


@transaction.atomic
def add_round(
    competition: Competition, user: User, model: CatalogueModel, terms: Terms, schedule: Schedule | None = None
) -> Round:
    number = Competition.objects.select_for_update(no_key=True).get(pk=competition.pk).rounds.count() + 1
    if number > MOST_ROUNDS:
        raise Refused(f"A competition can have at most {MOST_ROUNDS} rounds.")
    round_ = Round(competition=competition, number=number)
    _set_terms(round_, model, terms)
    _set_schedule(round_, schedule or {})
    round_.save()
    note(competition, user, f"Added round {number}.")
    return round_


def change_round(round_: Round, user: User, model: CatalogueModel, terms: Terms, schedule: Schedule) -> Round:
    """The rules lock when writing opens. The end of a phase can be moved until it has come."""
    with changing(round_) as fresh:
        if (model, terms) != (fresh.model, fresh.terms):
            if fresh.phase != Round.Phase.REGISTRATION:
                raise Refused("The rules were locked when writing opened.", 409)
            _set_terms(fresh, model, terms)
            note(fresh.competition, user, f"Changed the rules of round {fresh.number}.")
        if moved := {field: time for field, time in schedule.items() if time != getattr(fresh, field)}:
            _set_schedule(fresh, moved)
            fresh.save()
            note(fresh.competition, user, f"The schedule of round {fresh.number} has changed.", announced=True)
            for entry_id in fresh.entries.values_list("id", flat=True):
                desks.show(locked(entry_id))
    return fresh


@transaction.atomic
def delete_round(round_: Round, user: User) -> None:
    competition = Competition.objects.select_for_update(no_key=True).get(pk=round_.competition_id)
    last = competition.rounds.last()
    if not last or last != round_ or last.number == 1 or last.phase != Round.Phase.REGISTRATION:
        raise Refused("Only the last of several rounds can be removed, and only before its writing opens.", 409)
    last.delete()
    note(competition, user, f"Removed round {round_.number}.")
    recheck_access()


def _set_terms(round_: Round, model: CatalogueModel, terms: Terms) -> None:
    terms.check()
    if (terms.sealed or terms.reference) and not model.is_local:
        raise Refused(NEEDS_LOCAL_MODEL)
    if terms.scorer and find_scorer(round_.competition.project, terms.scorer).needs_target and not terms.target.strip():
        raise Refused("That automatic judge compares with a target text. Give one.")
    round_.model, round_.stored_terms = model, terms.model_dump(mode="json")


def _set_schedule(round_: Round, schedule: Schedule) -> None:
    order = Round.Phase.values
    for phase, field in DUE.items():
        if field not in schedule:
            continue
        if order.index(phase) < order.index(round_.phase):
            raise Refused(f"The {phase} phase is over, so its end cannot be moved.", 409)
        if (time := schedule[field]) and time <= timezone.now():
            raise Refused(f"The {phase} phase would end in the past. Choose a later time, or none.")
        setattr(round_, field, time)
    times = [time for field in DUE.values() if (time := getattr(round_, field))]
    if any(earlier >= later for earlier, later in pairwise(times)):
        raise Refused("Writing must open before it closes, and close before the results.")
    wind_clock(round_)
