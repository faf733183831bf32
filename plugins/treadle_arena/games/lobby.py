"""Opening games and filling their seats. None begins until both of its arms can be served."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import count, takewhile
from typing import Literal

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import get_text_list

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Job, JobKind, Lane, Run, enqueue
from treadle.sdk.live import present
from treadle.sdk.people import User
from treadle.sdk.projects import Project, project_topic
from treadle_arena import models
from treadle_arena.agents.sources import find_source
from treadle_arena.games import moves
from treadle_arena.games.samples import sample_calls
from treadle_arena.games.turns import seat_of
from treadle_arena.models import Game, Version
from treadle_arena.prompts import prompt_sets
from treadle_arena.science.batches import BATCH, launch, play_trial
from treadle_arena.science.experiment import flip
from treadle_arena.science.players import derive
from treadle_arena.topics import game_topic

WAITING_TIME = timedelta(minutes=30)
ARRIVING_TIME = timedelta(seconds=30)
"""How long someone who has just opened a game counts as present without a socket."""
MOST_OPEN = 3


def open_seats(project: Project) -> QuerySet[Game]:
    waiting = Game.objects.filter(project=project, mode=Game.Mode.TWINS, state=Game.State.WAITING)
    return waiting.filter(Q(judge=None) | Q(witness=None), deadline__gt=timezone.now()).order_by("created_at")


def open_games(user: User) -> QuerySet[Game]:
    """Someone's games that are not over, in all their projects."""
    seated = Game.objects.filter(Q(judge=user) | Q(witness=user), project__memberships__user=user)
    return seated.exclude(state=Game.State.OVER).order_by("created_at")


@transaction.atomic
def imitate(project: Project, user: User, target: Version, turns: int = 2) -> Game:
    """Try to pass as a model, which judges."""
    if target.spec.source == "control":
        raise Refused("The scripted control only imitates.")
    return _open(project, user, Game(mode=Game.Mode.IMITATE, target=target, witness=user, turns=turns))


@transaction.atomic
def referee(project: Project, user: User, imitator: Version, target: Version, turns: int = 2) -> Game:
    """Be the fixed judge between two models."""
    if imitator == target:
        raise Refused("Choose two different agents.")
    return _open(project, user, Game(mode=Game.Mode.REFEREE, imitator=imitator, target=target, judge=user, turns=turns))


@transaction.atomic
def seek(project: Project, user: User, seat: Literal["judge", "twin"], imitator: Version, turns: int = 2) -> Game:
    """Join whoever has waited longest for this seat, or wait. The judge's choice of imitator and turns applies."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    free = open_seats(project).exclude(created_by=user)
    waiting = next(filter(_attended, free.filter(judge=None) if seat == "judge" else free.filter(witness=None)), None)
    if waiting is None:
        holder = {"judge" if seat == "judge" else "witness": user}
        for other in free:  # Their pages list who else is waiting.
            game_topic.publish(other.pk, "change")
        return _open(project, user, Game(mode=Game.Mode.TWINS, imitator=imitator, turns=turns, **holder))
    with moves.locked(waiting.pk) as game:
        _take_seat(game, user)
        if seat == "judge":
            game.turns = turns
            if game.imitator != imitator:
                game.imitator = imitator
                _queue_preparation(game, user)
        _begin_if_ready(game)
    return game


def join(game: Game, user: User) -> Game:
    """Take the free seat of a waiting game, as it is."""
    with moves.locked(game.pk) as game:
        _take_seat(game, user)
        _begin_if_ready(game)
    return game


def _take_seat(game: Game, user: User) -> None:
    if seat_of(game, user):
        raise Refused("You already have a seat here, and your twin must be another person.", 409)
    if not open_seats(game.project).filter(pk=game.pk).exists():
        raise Refused("This game has no free seat.", 409)
    if not _attended(game):
        raise Refused("Whoever opened this game is not on its page now. Try again when they are.", 409)
    setattr(game, "witness" if game.judge_id else "judge", user)
    project_topic.publish(game.project_id, "arena")


def _attended(game: Game) -> bool:
    if game.created_by is None:
        return False
    arriving = timezone.now() - game.created_at < ARRIVING_TIME
    return arriving or game.created_by.username in present(game_topic.name(game.pk))


def _open(project: Project, user: User, game: Game) -> Game:
    places = Counter(open_games(user).filter(created_by=user).values_list("project__name", flat=True))
    if places.total() >= MOST_OPEN:
        where = get_text_list([f"{number} in “{name}”" for name, number in places.items()], "and")
        raise Refused(f"You have {MOST_OPEN} games open: {where}. The Play page lists them. Finish or leave one.", 429)
    game.project, game.prompts, game.seed = project, prompt_sets.prompts_of(project), models.fresh_seed()
    game.arm = "imitator" if game.mode == Game.Mode.IMITATE else flip(game.seed)
    _queue_preparation(game, user)
    moves.next_move(game, within=WAITING_TIME)
    game.save()
    project_topic.publish(project.pk, "arena")
    return game


def _queue_preparation(game: Game, user: User) -> None:
    """Have the game's models loaded. `user` chose them, and so pays for the game."""
    for version in filter(None, [game.imitator, game.target]):
        find_source(game.project, version.spec.source).require_allowance(user)
    game.created_by, game.ready, topic = user, False, game_topic.name(game.pk)
    game.preparation = enqueue(prepare_job, {"game": game.pk}, user=user, project=game.project, topic=topic)


def _begin_if_ready(game: Game) -> None:
    seated = game.mode != Game.Mode.TWINS or (game.judge_id and game.witness_id)
    if game.state == Game.State.WAITING and game.ready and seated:
        game.state, game.started_at = Game.State.PLAYING, timezone.now()
        moves.next_move(game, models_move=game.mode == Game.Mode.IMITATE)
    else:
        game_topic.publish(game.pk, "change")


def _prepare(run: Run) -> None:
    game = Game.objects.filter(pk=run.arguments["game"], state=Game.State.WAITING, preparation=run.job).first()
    if game is None:
        return
    cast = moves.cast_of(game, players := moves.players_of(game))
    for source in players.sources.values():
        source.fetch(run.report)
        if source.model and source.local:
            run.report(None, f"Loading {source.title}")
            source.model.open().facts()
    self_trials, samples = [], []
    if game.mode == Game.Mode.IMITATE:
        # To keep the coin fair, flip it until it picks the person. Each flip before that is played as a trial of the
        # self arm.
        seeds = takewhile(lambda seed: flip(seed) == "self", (derive(bytes(game.seed), f"self/{n}") for n in count()))
        with ThreadPoolExecutor(BATCH) as pool:
            sampling = launch(pool, sample_calls(cast, bytes(game.seed)))
            self_trials = [call.result() for call in launch(pool, [partial(play_trial, cast, seed) for seed in seeds])]
        samples = [sample for call in sampling if (sample := call.result())]
    with run.saving(), moves.locked(game.pk) as fresh:
        if fresh.preparation_id == run.job.pk:
            fresh.ready, fresh.self_trials = True, [[result.guess, result.failure] for result in self_trials]
            fresh.samples = samples
            _begin_if_ready(fresh)


def _abandon(job: Job) -> None:
    """End the game, unless a judge has since chosen another imitator, which has its own job."""
    if Game.objects.filter(preparation=job).exists():
        moves.abandon(job)


prepare_job = JobKind("arena.prepare", _prepare, Lane.INTERACTIVE, WAITING_TIME.total_seconds(), abandon=_abandon)
