"""What each person sees of a game."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from treadle.sdk.people import User
from treadle_arena.games import moves
from treadle_arena.models import Game
from treadle_arena.science.transcript import ARMS, Arm, Line


@dataclass(frozen=True)
class Said:
    kind: str
    text: str


@dataclass(frozen=True)
class Reveal:
    arm: Arm | None
    """None if it never began."""
    guess: str | None
    error: str
    talks: dict[Arm, list[Line]]
    judge: str
    twin: str


@dataclass(frozen=True)
class GameView:
    id: UUID
    url: str
    mode: str
    state: str
    seat: moves.Seat | None
    free_seat: moves.Seat | None
    imitator: str
    target: str
    turns: int
    preparation: UUID | None
    deadline: datetime
    now: datetime
    lines: list[Said]
    may_say: bool
    may_guess: bool
    reveal: Reveal | None


def view_of(game: Game, user: User) -> GameView:
    """Before the end, the arm chooses the words that the judge reads and nothing else. Onlookers get no words."""
    seat = moves.seat_of(game, user)
    free_seat: moves.Seat | None = None
    if game.state == Game.State.WAITING and game.mode == Game.Mode.TWINS and not (game.judge_id and game.witness_id):
        free_seat = "twin" if game.judge_id else "judge"
    return GameView(
        id=game.pk,
        url=game.get_absolute_url(),
        mode=game.mode,
        state=game.state,
        seat=seat,
        free_seat=free_seat,
        imitator=str(game.imitator or "a person"),
        target=str(game.target or "a person"),
        turns=game.turns,
        preparation=None if game.ready else game.preparation_id,
        deadline=game.deadline,
        now=timezone.now(),
        lines=[Said(line.kind, line.text) for line in _heard(game, seat)],
        may_say=moves.may_say(game, seat),
        may_guess=moves.may_guess(game, seat),
        reveal=_reveal(game) if game.state == Game.State.OVER else None,
    )


def _heard(game: Game, seat: moves.Seat | None) -> list[Line]:
    if seat == "judge":
        released = moves.count(game, "self", "question") + moves.answered(game)
        return game.lines(game.arm)[:released]
    lines = game.lines("self" if seat == "twin" else "imitator") if seat else []
    return [line for line in lines if line.kind in ("question", "reply")]


def _reveal(game: Game) -> Reveal:
    judge = game.target if game.mode == Game.Mode.IMITATE else game.judge
    return Reveal(
        game.arm if game.started_at else None,
        game.guess or None,
        game.error,
        {arm: game.lines(arm) for arm in ARMS if arm in game.talks},
        str(judge or "a former member"),
        str(game.witness or "a former member"),
    )
