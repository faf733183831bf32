"""The tournament's job. Each slice plays one wave: a batch of trials that run side by side."""

from collections import Counter
from functools import partial

from treadle.sdk.errors import Refused, Stopped
from treadle.sdk.jobs import Again, Job, JobKind, Run
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.agents.remote_calls import Payer
from treadle_arena.models import Pair, Tournament, Trial
from treadle_arena.science.batches import choose_pairs
from treadle_arena.science.experiment import flip
from treadle_arena.science.prompts import PROTOCOL
from treadle_arena.science.standing import Standing
from treadle_arena.topics import tournament_topic
from treadle_arena.tournaments.caps import CapReached, affordable, hold_cost
from treadle_arena.tournaments.closed_loop import next_round
from treadle_arena.tournaments.scoreboard import Scoreboard, read_scoreboard
from treadle_arena.tournaments.waves import play_wave

LOCAL_CONCURRENCY = 48
ENDPOINT_CONCURRENCY = 8


def open_tournament(run: Run) -> tuple[Scoreboard, PlayerRegistry]:
    """Read a job's tournament, and make its players, downloading their models if need be."""
    tournament = Tournament.objects.select_related("project", "prompts").filter(pk=run.arguments["tournament"]).first()
    if tournament is None:
        raise Stopped
    project = tournament.project
    if project.archived or not project.uses("arena"):
        raise Refused("The project was archived, or the arena was switched off in it.")
    if tournament.protocol != PROTOCOL:
        raise Refused("The experiment has changed since this began, and trials are never pooled across a change.")
    board = read_scoreboard(tournament)
    payer = Payer(run.job.user, partial(hold_cost, tournament))
    players = PlayerRegistry(project, payer, tournament.plan, tournament.prompts.prompts, tournament.judge)
    for pair in board.pairs:
        players.cast(pair.imitator, pair.target)
    for source in players.sources.values():
        source.fetch(run.report)
    return board, players


def _advance(run: Run) -> Again | None:
    board, players = open_tournament(run)
    try:
        if _play_next(run, board, players):
            return Again()
        message = ""
    except CapReached as cap:
        message = cap.message
    with run.saving():
        _set_state(run.job, Tournament.State.FINISHED, message)
    return None


def _play_next(run: Run, board: Scoreboard, players: PlayerRegistry) -> bool:
    """Play the unfinished trials or a new wave, or begin a loop's next round. False if nothing is left to do."""
    plan = board.tournament.plan
    standings = board.standings(plan.epsilon)
    if any(board.launched.values()):
        run.report(_progress(board, standings), "Playing trials…")
    else:
        run.report(None, "Loading the models and playing the first trials…")

    unfinished = Trial.objects.filter(pair__in=board.pairs, guess="", failure="")
    if unfinished.exists():
        play_wave(run, board, players, list(unfinished))
    elif wanted := board.trials_wanted(standings):
        remote = any(source.endpoint for source in players.sources.values())
        room = plan.concurrency or (ENDPOINT_CONCURRENCY if remote else LOCAL_CONCURRENCY)
        chosen = choose_pairs(wanted, {pair: standings[pair].progress for pair in wanted}, room)
        pairs = {pair.pk: pair for pair in board.pairs}
        _launch(run, board, affordable(board.tournament, players, [pairs[pk] for pk in chosen]))
        play_wave(run, board, players, list(unfinished))
    elif board.rounds_left:
        next_round(run, board, players)
    elif any(standings[pair.pk].verdict == "undecided" for pair in board.pairs if pair.is_control or not plan.loop):
        raise CapReached("trials")
    else:
        return False
    return True


def _progress(board: Scoreboard, standings: dict[int, Standing]) -> float:
    plan, done = board.tournament.plan, 0.0
    for pair in board.pairs:
        standing, fixed = standings[pair.pk], plan.fixed_trials(pair.is_control)
        done += min(1, standing.trials / fixed if fixed else max(standing.progress, standing.trials / plan.max_trials))
    return done / (len(board.pairs) + board.rounds_left)


def _launch(run: Run, board: Scoreboard, chosen: list[Pair]) -> None:
    counts, trials = Counter(chosen), []
    for pair in board.pairs:
        first = len(board.launched[pair.pk])
        trials += [Trial(pair=pair, number=n, arm=flip(pair.seed_of(n))) for n in range(first, first + counts[pair])]
    with run.saving():
        Trial.objects.bulk_create(trials)
        tournament_topic.publish(board.tournament.pk, "change")


def _set_state(job: Job, state: Tournament.State, message: str) -> None:
    Tournament.objects.filter(job=job).update(state=state, message=message)
    tournament_topic.publish(job.arguments["tournament"], "change")


def _paused(job: Job) -> None:
    _set_state(job, Tournament.State.PAUSED, job.message)


tournament_job = JobKind("arena.tournament", _advance, seconds=24 * 60 * 60, abandon=_paused)
