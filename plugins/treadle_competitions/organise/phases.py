"""A round's way from registration to results, by hand or by the clock. The clock is jobs, so it outlasts restarts."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle

from django.db import transaction
from django.utils import timezone

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, Job, JobKind, Lane, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.registries import find_scorer
from treadle_competitions.models import Competition, Entry, Round
from treadle_competitions.organise.audit_log import note
from treadle_competitions.play import desks, moves
from treadle_competitions.play.ledgers import locked, open_entry
from treadle_competitions.play.open_rules import lend
from treadle_competitions.science.dice import new_seed
from treadle_competitions.science.ledger import round_head
from treadle_competitions.science.terms import SIDE
from treadle_competitions.watch.standings import publish_board

Phase = Round.Phase
DUE = {"registration": "starts_at", "writing": "closes_at", "judging": "results_at"}
"""The field that says when each phase ends."""


@contextmanager
def changing(round_: Round) -> Iterator[Round]:
    """The round, afresh and locked. Its competition is locked too, so that no team changes as a round starts."""
    with transaction.atomic():
        competition = Competition.objects.select_for_update(no_key=True).get(pk=round_.competition_id)
        fresh = Round.objects.select_for_update(no_key=True).get(pk=round_.pk)
        fresh.competition = competition
        yield fresh
        fresh.save()
        publish_board(fresh.pk)


def advance(round_: Round, user: User, phase: str) -> Round:
    """End `phase` now. Naming it keeps a double click from ending the next one too."""
    with changing(round_) as fresh:
        if fresh.phase != phase:
            raise Refused(f"The round is already in its {fresh.phase} phase.", 409)
        if reason := _held_up(fresh):
            raise Refused(reason, 409)
        _step(fresh, user)
    return fresh


def extend(round_: Round, user: User, minutes: int) -> Round:
    """Put off the end of the present phase, and all that follows it."""
    with changing(round_) as fresh:
        fields = list(DUE.values())
        field = DUE.get(fresh.phase)
        if not field or not getattr(fresh, field):
            raise Refused("This phase has no deadline to extend.", 409)
        for later in fields[fields.index(field) :]:
            if due := getattr(fresh, later):
                setattr(fresh, later, due + timedelta(minutes=minutes))
        fresh.save()
        note(fresh.competition, user, f"Round {fresh.number}: {fresh.phase} is extended by {minutes} min.", True)
        wind_clock(fresh)
        for entry_id in fresh.entries.values_list("id", flat=True):
            desks.show(locked(entry_id))
    return fresh


def freeze(round_: Round, user: User, frozen: bool) -> Round:
    with changing(round_) as fresh:
        fresh.frozen_at = (fresh.frozen_at or timezone.now()) if frozen else None
        note(fresh.competition, user, f"{'Froze' if frozen else 'Unfroze'} the board of round {fresh.number}.")
    return fresh


def wind_clock(round_: Round) -> None:
    """Have a job look at the round when its phase is due to end. One that comes too early does nothing."""
    if due_at := getattr(round_, DUE.get(round_.phase, ""), None):
        enqueue(clock_job, {"round": round_.pk}, user=None, due_at=due_at)


def start_scoring(round_: Round) -> None:
    if round_.terms.scorer and round_.revealed_seed and not round_.scored_at:
        enqueue(scoring_job, {"round": round_.pk}, user=None, project=round_.competition.project)


def _held_up(round_: Round) -> str:
    match round_.phase:
        case Phase.REGISTRATION if not round_.competition.teams.filter(members__approved=True).exists():
            return "No team has joined yet."
        case Phase.CLOSING:
            return "The model is still finishing the entries."
        case Phase.JUDGING if round_.terms.needs_scores and not round_.scored_at:
            return "The automatic judge has not given its scores yet."
        case Phase.RESULTS:
            return "The round is over."
    return ""


def _step(round_: Round, user: User | None) -> None:
    setattr(round_, DUE[round_.phase], timezone.now())
    match round_.phase:
        case Phase.REGISTRATION:
            _open_writing(round_)
            news = f"Writing opened. The seed's hash is {round_.seed_hash}."
        case Phase.WRITING:
            round_.phase, news = Phase.CLOSING, "Writing closed."
            for entry_id in round_.entries.values_list("id", flat=True):
                moves.close(entry_id)
            enqueue(closing_job, {"round": round_.pk}, user=None)
        case _:
            round_.phase, news = Phase.RESULTS, "The results were published."
    note(round_.competition, user, f"Round {round_.number}: {news}")
    wind_clock(round_)


def _open_writing(round_: Round) -> None:
    competition, terms = round_.competition, round_.terms
    round_.phase, round_.seed = Phase.WRITING, new_seed()
    teams = list(competition.teams.filter(members__approved=True).distinct())
    random.SystemRandom().shuffle(teams)
    # A disqualified team gets an entry too, in case it is reinstated, but its side must not unbalance the others'.
    teams.sort(key=lambda team: bool(team.disqualified))
    for team, side in zip([*teams, *[None] * terms.reference], cycle(terms.sides or [""])):
        prompt, sealed = terms.prompt.replace(SIDE, side), terms.sealed or team is None
        fields = {"round": round_, "team": team, "side": side, "sealed": sealed}
        kind = Entry.Kind.TEAM if team else Entry.Kind.REFERENCE
        entry = open_entry(kind, competition.project, round_.model, prompt, terms.rules, round_.seed, **fields)
        if team is None:
            moves.close(entry.pk)
        elif not sealed:
            lend(entry)


def _round_of(job: Job) -> Round | None:
    return Round.objects.filter(pk=job.arguments["round"]).first()


def _tick(run: Run) -> Again | None:
    if not (round_ := _round_of(run.job)):
        return None
    with run.saving(), changing(round_) as fresh:
        due_at = getattr(fresh, DUE.get(fresh.phase, ""), None)
        if due_at and due_at <= timezone.now():
            if _held_up(fresh):
                return Again(30)
            _step(fresh, None)
    return None


def _close(run: Run) -> Again | None:
    """Once every entry has ended, publish the heads, and only then the seed."""
    round_ = _round_of(run.job)
    if not round_ or round_.phase != Phase.CLOSING:
        return None
    if round_.entries.filter(drawing=True).exists():
        return Again(0.5)
    if not round_.head:
        with run.saving(), changing(round_) as fresh:
            fresh.head = round_head(fresh.entries.values_list("head", flat=True))
            note(fresh.competition, None, f"Round {fresh.number}: The ledger's head is {fresh.head}.")
    with run.saving(), changing(round_) as fresh:
        fresh.phase = Phase.JUDGING
        note(fresh.competition, None, f"Round {fresh.number}: Judging opened. The seed was {fresh.seed}.")
        start_scoring(fresh)
        wind_clock(fresh)
    return None


def _score(run: Run) -> None:
    if not (round_ := _round_of(run.job)) or round_.scored_at:
        return
    scorer, by_prompt = find_scorer(round_.competition.project, round_.terms.scorer), defaultdict(list)
    for entry in round_.entries.all():
        if entry.text:
            by_prompt[entry.prompt].append(entry)
    for prompt, entries in by_prompt.items():
        scores = scorer.score([entry.text for entry in entries], prompt, round_.terms.target)
        for entry, score in zip(entries, scores, strict=True):
            Entry.objects.filter(pk=entry.pk).update(automatic_score=score)
    with run.saving(), changing(round_) as fresh:
        fresh.scored_at = timezone.now()
        note(fresh.competition, None, f"Round {fresh.number}: Scored by “{scorer.title}”.")


def _scoring_failed(job: Job) -> None:
    if round_ := _round_of(job):
        note(round_.competition, None, f"Round {round_.number}: The automatic judge failed. {job.message}")


def _try_again(job: Job) -> None:
    """No round may be left stranded by a fault."""
    kind = clock_job if job.kind == clock_job.name else closing_job
    enqueue(kind, job.arguments, user=None, due_at=timezone.now() + timedelta(minutes=1))


clock_job = JobKind("competitions.clock", _tick, Lane.CLOCK, cancellable=False, abandon=_try_again)
closing_job = JobKind("competitions.close", _close, Lane.CLOCK, cancellable=False, abandon=_try_again)
scoring_job = JobKind("competitions.score", _score, seconds=3600, cancellable=False, abandon=_scoring_failed)
