"""Starting, pausing and resuming tournaments."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from django.db import transaction
from django.db.models import RestrictedError

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import cancel, enqueue
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle.sdk.revisions import check_revision
from treadle_arena import models
from treadle_arena.agents import roster
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.agents.remote_calls import Payer
from treadle_arena.models import Pair, Tournament, Version
from treadle_arena.prompts import prompt_sets
from treadle_arena.science.plans import MOST_AGENTS, MOST_TRIALS, Caps, Plan
from treadle_arena.topics import tournament_topic
from treadle_arena.tournaments.jobs import tournament_job

READY_MADE_PLAN = Plan(epsilon=0.25, reply_tokens=32, max_trials=200)

Matches = Sequence[tuple[Version, Version]]
"""Imitators and their targets."""


@dataclass(frozen=True)
class Estimate:
    """The most that a tournament can take: no pair is decided early, and every message runs to its limit."""

    pairs: int
    trials: int
    tokens: int
    cost: float


def matches_among(versions: Sequence[Version], plan: Plan) -> Matches:
    if len({version.pk for version in versions}) < len(versions):
        raise Refused("An agent is listed twice.")
    if plan.loop and len(versions) != 2:
        raise Refused("A closed loop takes two agents: the imitator, then its target.")
    if not 2 <= len(versions) <= MOST_AGENTS:
        raise Refused(f"Choose from 2 to {MOST_AGENTS} agents.")
    return [(versions[0], versions[1])] if plan.loop else list(permutations(versions, 2))


def estimate(project: Project, user: User, matches: Matches, plan: Plan, judge: Version | None = None) -> Estimate:
    players = PlayerRegistry(project, Payer(user), plan, prompt_sets.prompts_of(project).prompts, judge)
    everyone = _with_control(project, matches)
    counts = [plan.loop.rounds * plan.loop.trials if plan.loop else plan.max_trials] * len(matches)
    counts += [plan.max_trials] * (len(everyone) - len(matches))
    _check_size(sum(counts))
    prices = [players.price(*match) for match in everyone]
    for source in players.sources.values():
        source.require_allowance(user)
    tokens = sum(count * price.tokens for count, price in zip(counts, prices, strict=True))
    cost = sum(count * price.cost for count, price in zip(counts, prices, strict=True))
    pairs = len(everyone) + (plan.loop.rounds - 1 if plan.loop else 0)
    return Estimate(pairs, sum(counts), min(tokens, plan.max_tokens or tokens), min(cost, plan.max_cost or cost))


@transaction.atomic
def start(
    project: Project,
    user: User,
    title: str,
    matches: Matches,
    plan: Plan,
    judge: Version | None = None,
    seed: bytes = b"",
) -> Tournament:
    """Start a tournament. The scripted control is added as an imitator of each target."""
    if any("control" in (target.spec.source, judge and judge.spec.source) for _, target in matches):
        raise Refused("The scripted control only imitates, and joins every tournament by itself.")
    names = dict.fromkeys(version.name for match in matches for version in match)
    tournament = Tournament.objects.create(
        project=project,
        created_by=user,
        title=title.strip() or (" learns to pass as " if plan.loop else ", ").join(names)[:100],
        settings=plan.model_dump(),
        alpha=plan.alpha / estimate(project, user, matches, plan, judge).pairs,
        judge=judge,
        prompts=prompt_sets.prompts_of(project),
        seed=seed or models.fresh_seed(),
    )
    Pair.objects.bulk_create(
        Pair(tournament=tournament, number=number, imitator=imitator, target=target)
        for number, (imitator, target) in enumerate(_with_control(project, matches))
    )
    log_activity(project, user, f"started the tournament {tournament.title}", tournament.get_absolute_url())
    record_usage(user, "arena", "loop" if plan.loop else "tournament", project=project)
    _run(tournament, user)
    return tournament


@transaction.atomic
def start_ready_made(project: Project, user: User) -> Tournament:
    matches = matches_among(roster.ready_made(project, user), READY_MADE_PLAN)
    return start(project, user, "The ready-made roster", matches, READY_MADE_PLAN)


def pause(tournament: Tournament) -> None:
    if tournament.job:
        cancel(tournament.job)


@transaction.atomic
def resume(tournament: Tournament, user: User, caps: Caps, revision: str | None = None) -> None:
    """Resume a tournament, with `user` paying. The caps may change, since the test is valid wherever it stops."""
    tournament = Tournament.objects.select_for_update().get(pk=tournament.pk)
    if tournament.state == Tournament.State.RUNNING:
        raise Refused("This tournament is already running.", 409)
    check_revision(revision, tournament.revision)
    tournament.settings |= caps.model_dump(exclude_unset=True, include=set(Caps.model_fields))
    if not tournament.plan.loop:
        _check_size(tournament.plan.max_trials * tournament.pairs.count())
    _run(tournament, user)


@transaction.atomic
def delete(tournament: Tournament, user: User) -> None:
    for job in filter(None, [tournament.job, tournament.probe_job]):
        cancel(job)
    log_activity(tournament.project, user, f"deleted the tournament {tournament.title}")
    try:
        tournament.delete()
    except RestrictedError:
        raise Refused("This tournament is the data of a study, or of other work. Delete that instead.", 409) from None
    recheck_access()


def _run(tournament: Tournament, user: User) -> None:
    topic = tournament_topic.name(tournament.pk)
    arguments = {"tournament": tournament.pk}
    tournament.job = enqueue(tournament_job, arguments, user=user, project=tournament.project, topic=topic)
    tournament.state, tournament.message = Tournament.State.RUNNING, ""
    tournament.save()
    tournament_topic.publish(tournament.pk, "change")


def _with_control(project: Project, matches: Matches) -> Matches:
    control = roster.control_of(project)
    return [*matches, *((control, target) for target in dict.fromkeys(target for _, target in matches))]


def _check_size(trials: int) -> None:
    if trials > MOST_TRIALS:
        raise Refused(f"That allows {trials:,} trials, and the limit is {MOST_TRIALS:,}. Lower the trials a pair.")
