"""What each person sees of a game."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from treadle.sdk.people import User
from treadle_arena.games import lobby, records
from treadle_arena.games.turns import Seat, answered, count, may_guess, may_say, seat_of
from treadle_arena.models import Game
from treadle_arena.science.transcript import ARMS, Arm, Kind, Line
from treadle_arena.science.verdicts import z_score
from treadle_arena.science.word_maps import Word, telling_words


@dataclass(frozen=True)
class Said:
    kind: Kind
    text: str


@dataclass(frozen=True)
class SampleReply:
    question: str
    reply: str


@dataclass(frozen=True)
class Surprise:
    """Why a likelihood judge accepted or caught a person."""

    position: float
    """From -1, far too predictable, to 1, far too surprising. The judge accepts the middle third."""
    replies: list[list[Word]]
    telling: list[str]
    """The words that gave the person away, if they were caught."""


@dataclass(frozen=True)
class Rematch:
    """What to send to open the same game again."""

    mode: Game.Mode
    imitator: UUID | None
    target: UUID | None
    turns: int


@dataclass(frozen=True)
class Reveal:
    arm: Arm | None
    """None if it never began."""
    guess: Arm | None
    error: str
    talks: dict[Arm, list[Line]]
    judge: str
    twin: str
    surprise: Surprise | None
    record: records.Tally | None
    """The viewer's, in this seat."""
    rematch: Rematch | None


@dataclass(frozen=True)
class OpenSeat:
    url: str
    opened_by: str
    seat: Seat


@dataclass(frozen=True)
class GameView:
    id: UUID
    url: str
    project: UUID
    mode: Game.Mode
    state: Game.State
    seat: Seat | None
    free_seat: Seat | None
    other_seats: list[OpenSeat]
    """The project's other games that wait for a second person. It is filled only while this one waits too."""
    imitator: str
    target: str
    turns: int
    preparation: UUID | None
    deadline: datetime
    now: datetime
    samples: list[SampleReply]
    lines: list[Said]
    may_say: bool
    may_guess: bool
    reveal: Reveal | None


def view_of(game: Game, user: User) -> GameView:
    """The game as `user` may see it. Until it ends, only the judge's replies depend on the arm."""
    seat = seat_of(game, user)
    free_seat: Seat | None = None
    if game.state == Game.State.WAITING and game.mode == Game.Mode.TWINS and not (game.judge_id and game.witness_id):
        free_seat = _free_seat(game)
    return GameView(
        id=game.pk,
        url=game.get_absolute_url(),
        project=game.project_id,
        mode=Game.Mode(game.mode),
        state=Game.State(game.state),
        seat=seat,
        free_seat=free_seat,
        other_seats=_other_seats(game, user) if free_seat else [],
        imitator=str(game.imitator or "a person"),
        target=str(game.target or "a person"),
        turns=game.turns,
        preparation=None if game.ready else game.preparation_id,
        deadline=game.deadline,
        now=timezone.now(),
        samples=[SampleReply(*sample) for sample in game.samples],
        lines=[Said(line.kind, line.text) for line in _heard(game, seat)],
        may_say=may_say(game, seat),
        may_guess=may_guess(game, seat),
        reveal=_reveal(game, user, seat) if game.state == Game.State.OVER else None,
    )


def _free_seat(game: Game) -> Seat:
    return "twin" if game.judge_id else "judge"


def _other_seats(game: Game, user: User) -> list[OpenSeat]:
    others = lobby.open_seats(game.project).exclude(pk=game.pk).exclude(created_by=user).select_related("created_by")
    return [OpenSeat(other.get_absolute_url(), str(other.created_by), _free_seat(other)) for other in others]


def _heard(game: Game, seat: Seat | None) -> list[Line]:
    if seat == "judge":
        released = count(game, "self", "question") + answered(game)
        return game.lines(game.arm)[:released]
    lines = game.lines("self" if seat == "twin" else "imitator") if seat else []
    return [line for line in lines if line.kind in ("question", "reply")]


def _reveal(game: Game, user: User, seat: Seat | None) -> Reveal:
    judge = game.target if game.mode == Game.Mode.IMITATE else game.judge
    return Reveal(
        game.arm if game.started_at else None,
        game.guess or None,
        game.error,
        {arm: game.lines(arm) for arm in ARMS if arm in game.talks},
        str(judge or "a former member"),
        str(game.witness or "a former member"),
        _surprise(game),
        records.personal_record(game.project, user)[seat] if seat else None,
        _rematch(game) if seat and game.target else None,
    )


def _surprise(game: Game) -> Surprise | None:
    if not (game.guess and game.target and game.mode == Game.Mode.IMITATE):
        return None
    if not (sums := game.lines("imitator")[-1].surprise):
        return None
    position = max(-1, min(1, z_score(*sums) / (3 * game.target.spec.threshold)))
    replies = [[Word(**word) for word in words] for words in game.word_maps]
    telling = telling_words([word for words in replies for word in words], too_surprising=position > 0)
    return Surprise(position, replies, telling if game.guess == "imitator" else [])


def _rematch(game: Game) -> Rematch:
    imitator, target = (version.agent_id if version else None for version in (game.imitator, game.target))
    return Rematch(Game.Mode(game.mode), imitator, target, game.turns)
