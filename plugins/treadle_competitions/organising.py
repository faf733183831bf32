"""Making and changing competitions and their rounds."""

from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.utils import timezone

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
from treadle_competitions import desks
from treadle_competitions.ledgers import NEEDS_LOCAL_MODEL, locked
from treadle_competitions.models import Competition, Round, Team
from treadle_competitions.notices import note
from treadle_competitions.phases import DUE, changing, wind_clock
from treadle_competitions.scorers import find_scorer
from treadle_competitions.standings import publish_board
from treadle_competitions.terms import Terms

MOST_ROUNDS = 100
Schedule = dict[str, datetime | None]
"""Any of `starts_at`, `closes_at` and `results_at`."""


@transaction.atomic
def create(project: Project, user: User, title: str, **options: Any) -> Competition:
    competition = Competition.objects.create(project=project, created_by=user, title=title, **options)
    note(competition, user, "Created the competition.")
    log_activity(project, user, f"created the competition “{title}”", competition.get_absolute_url())
    return competition


@transaction.atomic
def change(competition: Competition, user: User, **options: Any) -> None:
    fresh = Competition.objects.select_for_update(no_key=True).get(pk=competition.pk)
    changed = {name: value for name, value in options.items() if value != getattr(fresh, name)}
    if "team_size" in changed:
        if fresh.started:
            raise Refused("The team size was locked when writing opened.", 409)
        if any(team.members.count() > changed["team_size"] for team in fresh.teams.all()):
            raise Refused("A team already has more members than that.", 409)
    if changed:
        Competition.objects.filter(pk=fresh.pk).update(**changed)
        note(competition, user, f"Changed {', '.join(f'{name} to {value}' for name, value in changed.items())}.")
        recheck_access()


@transaction.atomic
def delete(competition: Competition, user: User) -> None:
    for round_ in competition.rounds.all():
        for entry in round_.entries.exclude(tree=None):
            assert entry.tree
            entry.tree.delete()
    log_activity(competition.project, user, f"deleted the competition “{competition.title}”")
    competition.delete()
    recheck_access()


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


@transaction.atomic
def disqualify(team: Team, user: User, reason: str) -> None:
    """With no reason, the team is reinstated."""
    team.disqualified = reason
    team.save(update_fields=["disqualified"])
    news = f"is disqualified: {reason}" if reason else "is reinstated."
    note(team.competition, user, f"{team.name} {news}", announced=True)
    for entry_id, round_id in team.entries.values_list("id", "round"):
        desks.show(locked(entry_id))
        publish_board(round_id)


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
