"""The moves of a game with people in it.

Where a person judges, both arms answer every question and the judge hears nothing until both have. So timing,
failures, events and spending are the same whichever arm the coin chose.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Job, JobKind, Lane, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import project_topic, record_usage
from treadle.sdk.usage import book_tokens, unbooked_tokens
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.agents.remote_calls import Payer
from treadle_arena.games.turns import answered, arm_of, count, may_guess, may_say, seat_of
from treadle_arena.models import Game
from treadle_arena.science.batches import launch
from treadle_arena.science.experiment import Experiment
from treadle_arena.science.players import Ask, Failure, Player, Spec, derive
from treadle_arena.science.prompts import Rules
from treadle_arena.science.seats import Cast
from treadle_arena.science.transcript import ARMS, Arm, Line
from treadle_arena.topics import game_topic

MOVE_TIME = timedelta(minutes=3)
REPLY_TOKENS = 60
LONGEST_MESSAGE = 500
HIDDEN = "hidden"
"""A topic that nobody can follow. A job on it is hidden from every page, so its timing cannot reveal the arm."""


class _PersonsTurn(Exception):
    pass


def _await_person(ask: Ask) -> Line:
    raise _PersonsTurn


PERSON = Player(Spec(name="a person", source="person"), _await_person)


def players_of(game: Game) -> PlayerRegistry:
    rules = Rules(turns=game.turns, reply_tokens=REPLY_TOKENS)
    return PlayerRegistry(game.project, Payer(game.created_by), rules, game.prompts.prompts, background=False)


def cast_of(game: Game, players: PlayerRegistry) -> Cast:
    imitator, target = (players.player(version) if version else PERSON for version in (game.imitator, game.target))
    return Cast(imitator, target, None, players.rules, players.prompts)


@contextmanager
def locked(game_id: object) -> Iterator[Game]:
    """Lock the game and read it afresh. It is saved when the block ends."""
    with transaction.atomic():
        yield (game := Game.objects.select_for_update().get(pk=str(game_id)))
        game.save()


def say(game: Game, user: User, text: str) -> None:
    """Send the judge's question, or a person's reply."""
    if not 0 < len(text := text.strip()) <= LONGEST_MESSAGE:
        raise Refused(f"A message takes from 1 to {LONGEST_MESSAGE} characters.")
    with locked(game.pk) as game:
        seat = seat_of(game, user)
        _require(game, may_say(game, seat))
        game.remarks.create(author=user, text=text)
        if seat == "judge":
            for arm in ARMS:
                game.add(arm, Line(kind="question", text=text))
            next_move(game, models_move=True)
        elif seat:
            game.add(arm_of(seat), Line(kind="reply", text=text))
            if seat == "imitator" or answered(game) == count(game, "self", "question"):
                next_move(game, models_move=seat == "imitator")


def guess(game: Game, user: User, arm: Arm) -> None:
    with locked(game.pk) as game:
        _require(game, may_guess(game, seat_of(game, user)))
        end(game, guess=arm)


def leave(game: Game, user: User) -> None:
    """End the game. If it had begun it counts as a failed trial, so leaving a lost game gains nothing."""
    with locked(game.pk) as game:
        if not (seat := seat_of(game, user)):
            raise Refused("You have no seat in this game.", 403)
        end(game, failure="left", error=f"The {seat} left.")


def next_move(game: Game, models_move: bool = False, within: timedelta = MOVE_TIME) -> None:
    game.deadline = timezone.now() + within
    enqueue(timer_job, {"game": game.pk}, user=None, due_at=game.deadline)
    if models_move:
        enqueue(move_job, {"game": game.pk}, user=game.created_by, project=game.project, topic=HIDDEN)
    game_topic.publish(game.pk, "change")


def end(game: Game, guess: Arm | Literal[""] = "", failure: str = "", error: str = "") -> None:
    if game.state == Game.State.OVER:
        return
    game.state, game.guess, game.failure, game.error = Game.State.OVER, guess, failure, error
    if game.started_at:
        tokens = sum(line["tokens"] for lines in game.talks.values() for line in lines)
        record_usage(game.created_by, "arena", "game", project=game.project, tool=game.mode, tokens=tokens)
    _book_tokens(game)
    game_topic.publish(game.pk, "change")
    project_topic.publish(game.project_id, "arena")


def abandon(job: Job) -> None:
    if Game.objects.filter(pk=job.arguments["game"]).exists():
        with locked(job.arguments["game"]) as game:
            end(game, failure="unavailable", error=job.message or "It was cancelled.")


def _book_tokens(game: Game) -> None:
    book_tokens(move_job.name, game.created_by, game.project, game.unbooked)
    game.unbooked = {}


def _require(game: Game, allowed: bool) -> None:
    if game.state == Game.State.OVER or game.deadline < timezone.now():
        raise Refused("This game is over.", 409)
    if not allowed:
        raise Refused("It is not your turn.", 409)


def _models_move(run: Run) -> None:
    game = Game.objects.filter(pk=run.arguments["game"], state=Game.State.PLAYING).first()
    if game is None:
        return
    move = _judge_person if game.mode == Game.Mode.IMITATE else _answer_judge
    with unbooked_tokens() as meter:
        try:
            move(run, game, cast_of(game, players_of(game)))
        except Failure as failure:
            with run.saving(), locked(game.pk) as game:
                end(game, failure=failure.kind, error=failure.message)
    with run.saving(), locked(game.pk) as game:
        game.unbooked = Counter(game.unbooked) + meter.totals()
        if game.state == Game.State.OVER:
            _book_tokens(game)


def _answer_judge(run: Run, game: Game, cast: Cast) -> None:
    asked = count(game, "self", "question")
    arms = [arm for arm in ARMS if cast.witness(arm) is not PERSON and count(game, arm, "reply") < asked]
    trials = [Experiment(cast, arm, derive(bytes(game.seed), arm), lines=game.lines(arm)) for arm in arms]
    with ThreadPoolExecutor(2) as pool:
        replies = [call.result() for call in launch(pool, [trial.reply for trial in trials])]
    with run.saving(), locked(game.pk) as game:
        if arms and game.state == Game.State.PLAYING:
            for arm, reply in zip(arms, replies, strict=True):
                game.add(arm, reply)
            if answered(game) == asked:
                next_move(game)


def _judge_person(run: Run, game: Game, cast: Cast) -> None:
    """Play the trial on from its stored lines, until it needs the person or ends."""
    trial = Experiment(cast, "imitator", bytes(game.seed), game.lines("imitator"))
    ending: dict[str, Any] = {}
    word_maps = []
    try:
        with suppress(_PersonsTurn):
            ending = {"guess": trial.play()}
            word_maps = [list(map(asdict, words)) for words in trial.word_maps()]
    except Failure as failure:
        ending = {"failure": failure.kind, "error": failure.message}
    with run.saving(), locked(game.pk) as game:
        if game.state == Game.State.PLAYING and len(game.lines("imitator")) == len(trial.earlier):
            game.talks["imitator"] = [line.model_dump() for line in trial.lines]
            game.word_maps = word_maps
            if ending:
                end(game, **ending)
            else:
                next_move(game)


def _time_up(run: Run) -> None:
    if Game.objects.filter(pk=run.arguments["game"]).exists():
        with run.saving(), locked(run.arguments["game"]) as game:
            if game.deadline <= timezone.now():
                end(game, failure="timeout", error="Time ran out." if game.started_at else "It never began.")


move_job = JobKind("arena.move", _models_move, Lane.INTERACTIVE, cancellable=False, abandon=abandon)
timer_job = JobKind("arena.timer", _time_up, Lane.CLOCK, cancellable=False)
