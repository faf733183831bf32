"""Whose turn it is in a game."""

from typing import Literal

from treadle.sdk.people import User
from treadle_arena.models import Game
from treadle_arena.science.transcript import ARMS, Arm

Seat = Literal["judge", "twin", "imitator"]


def seat_of(game: Game, user: User) -> Seat | None:
    if user.pk == game.judge_id:
        return "judge"
    if user.pk == game.witness_id:
        return "imitator" if game.mode == Game.Mode.IMITATE else "twin"
    return None


def arm_of(seat: Seat) -> Arm:
    return "imitator" if seat == "imitator" else "self"


def count(game: Game, arm: Arm, kind: str) -> int:
    return sum(line["kind"] == kind for line in game.talks.get(arm, []))


def answered(game: Game) -> int:
    """The number of questions that every arm in play has answered."""
    return min(count(game, arm, "reply") for arm in ARMS if arm == "imitator" or game.mode != Game.Mode.IMITATE)


def may_say(game: Game, seat: Seat | None) -> bool:
    if game.state != Game.State.PLAYING or seat is None:
        return False
    asked = count(game, "imitator", "question")
    if seat == "judge":
        return asked == answered(game) < game.turns
    arm = arm_of(seat)
    return bool(asked) and game.talks[arm][-1]["kind"] == "question"


def may_guess(game: Game, seat: Seat | None) -> bool:
    asked = count(game, "imitator", "question")
    return game.state == Game.State.PLAYING and seat == "judge" and 0 < asked == answered(game)
