"""The tournament's job. Each slice launches one wave of trials and plays it out."""

import math
from collections import Counter

from treadle.sdk.errors import Refused, Stopped
from treadle.sdk.jobs import Again, Job, JobKind, Run
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.models import Tournament, Trial
from treadle_arena.science.batches import share_out
from treadle_arena.science.experiment import flip
from treadle_arena.science.prompts import PROTOCOL
from treadle_arena.science.standing import Standing
from treadle_arena.topics import tournament_topic
from treadle_arena.tournaments.closed_loop import next_round
from treadle_arena.tournaments.scoreboard import Scoreboard, read_scoreboard
from treadle_arena.tournaments.waves import play_trials

LOCAL_CONCURRENCY = 48
ENDPOINT_CONCURRENCY = 8


def open_tournament(run: Run) -> tuple[Scoreboard, PlayerRegistry]:
    """For a job: where its tournament stands, with every player cast and on disk."""
    tournament = Tournament.objects.select_related("project", "prompts").filter(pk=run.arguments["tournament"]).first()
    if tournament is None:
        raise Stopped
    project = tournament.project
    if project.archived or not project.uses("arena"):
        raise Refused("The project was archived, or the arena was switched off in it.")
    if tournament.protocol != PROTOCOL:
        raise Refused("The experiment has changed since this began, and trials are never pooled across a change.")
    board = read_scoreboard(tournament)
    players = PlayerRegistry(project, run.job.user, tournament.plan, tournament.prompts.prompts, tournament.judge)
    for pair in board.pairs:
        players.cast(pair.imitator, pair.target)
    for source in players.sources.values():
        source.fetch(run.report)
    return board, players


def _wave(run: Run) -> Again | None:
    board, players = open_tournament(run)
    plan = board.tournament.plan
    standings = board.standings(plan.epsilon)
    decided = sum(standing.verdict != "undecided" for standing in standings.values())
    summary = f"{decided} of {len(standings)} pairs are decided."
    if any(board.launched.values()):
        run.report(_progress(board, standings), summary)
    else:
        run.report(None, "Loading the models and playing the first trials…")

    unfinished = Trial.objects.filter(pair__in=board.pairs, guess="", failure="")
    if not unfinished.exists():
        wanted = _wanted(board, standings)
        if not wanted and plan.loop and len(board.rounds) < plan.loop.rounds:
            next_round(run, board, players)
            return Again()
        remote = any(source.endpoint for source in players.sources.values())
        room = plan.concurrency or (ENDPOINT_CONCURRENCY if remote else LOCAL_CONCURRENCY)
        chosen = share_out(wanted, {pair: standings[pair].progress for pair in wanted}, room)
        affordable, cap = _affordable(board, players, chosen)
        if not affordable:
            if not cap and not plan.loop and decided < len(standings):
                cap = "trials"
            with run.saving():
                _settle(run.job, Tournament.State.FINISHED, summary + (f" It reached its cap on {cap}." if cap else ""))
            return None
        _launch(run, board, affordable)
    play_trials(run, board, players, list(unfinished))
    return Again()


def _progress(board: Scoreboard, standings: dict[int, Standing]) -> float:
    plan, done = board.tournament.plan, 0.0
    for pair in board.pairs:
        standing, fixed = standings[pair.pk], plan.fixed_trials(pair.is_control)
        done += min(1, standing.trials / fixed if fixed else max(standing.progress, standing.trials / plan.max_trials))
    return done / (len(board.pairs) + (plan.loop.rounds - len(board.rounds) if plan.loop else 0))


def _wanted(board: Scoreboard, standings: dict[int, Standing]) -> dict[int, int]:
    """How many more trials each pair may have."""
    plan, wanted = board.tournament.plan, {}
    for pair in board.pairs:
        undecided = standings[pair.pk].verdict == "undecided"
        most = plan.fixed_trials(pair.is_control) or (plan.max_trials if undecided else 0)
        if (more := most - len(board.launched[pair.pk])) > 0:
            wanted[pair.pk] = more
    return wanted


def _affordable(board: Scoreboard, players: PlayerRegistry, chosen: list[int]) -> tuple[list[int], str]:
    """Those that fit under the caps at their dearest, and the cap that kept out the rest."""
    tournament, plan = board.tournament, board.tournament.plan
    prices = {pair.pk: players.price(pair.imitator, pair.target) for pair in board.pairs if pair.pk in chosen}
    tokens, cost = tournament.tokens, tournament.cost
    for index, pair in enumerate(chosen):
        tokens, cost = tokens + prices[pair].tokens, cost + prices[pair].cost
        if tokens > (plan.max_tokens or math.inf):
            return chosen[:index], "tokens"
        if cost > (plan.max_cost or math.inf):
            return chosen[:index], "cost"
    return chosen, ""


def _launch(run: Run, board: Scoreboard, chosen: list[int]) -> None:
    counts, trials = Counter(chosen), []
    for pair in board.pairs:
        first = len(board.launched[pair.pk])
        trials += [Trial(pair=pair, number=n, arm=flip(pair.seed_of(n))) for n in range(first, first + counts[pair.pk])]
    with run.saving():
        Trial.objects.bulk_create(trials)
        tournament_topic.publish(board.tournament.pk, "change")


def _settle(job: Job, state: Tournament.State, message: str) -> None:
    Tournament.objects.filter(job=job).update(state=state, message=message)
    tournament_topic.publish(job.arguments["tournament"], "change")


def _paused(job: Job) -> None:
    _settle(job, Tournament.State.PAUSED, job.message)


tournament_job = JobKind("arena.tournament", _wave, seconds=24 * 60 * 60, abandon=_paused)
