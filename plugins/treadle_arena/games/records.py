"""Totals over finished games: a person's own record, and tests of who can pass as whom."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena.games.turns import Seat, seat_of
from treadle_arena.models import Game, Version
from treadle_arena.science.standing import Result, Share, Standing, assess, counted, decision_of, fooling_rate

EPSILON, ALPHA = 0.1, 0.05


@dataclass(frozen=True)
class Tally:
    games: int
    won: int
    failed: int
    streak: int
    """Wins in a row, up to the latest game."""
    best_streak: int


@dataclass(frozen=True)
class Claim:
    imitator: str
    version: int | None
    """The imitator's, unless people imitated."""
    target: str
    judge: str
    turns: int
    prompts: int
    saw_samples: bool
    """Whether the people who imitated were shown sample replies first."""
    standing: Standing
    fooled: Share


def begun_in(project: Project) -> QuerySet[Game]:
    return Game.objects.filter(project=project).exclude(started_at=None).order_by("started_at")


def personal_record(project: Project, user: User) -> dict[Seat, Tally]:
    """A judge wins by being right. A twin or an imitator wins by being accepted, if theirs were the words shown."""
    outcomes: dict[Seat, list[tuple[bool, str]]] = {"judge": [], "twin": [], "imitator": []}
    own = begun_in(project).filter(Q(judge=user) | Q(witness=user), state=Game.State.OVER)
    for game in own.only("mode", "judge", "witness", "arm", "guess", "failure"):
        if (seat := seat_of(game, user)) and (seat != "twin" or game.arm == "self"):
            outcomes[seat].append((game.guess == (game.arm if seat == "judge" else "self"), game.failure))
    return {seat: _tally(each) for seat, each in outcomes.items()}


def _tally(outcomes: list[tuple[bool, str]]) -> Tally:
    """Leaving or running out of time ends a streak. A model's failure does not."""
    streak = best = 0
    for won, failure in outcomes:
        if failure in ("", "left", "timeout"):
            streak = streak + 1 if won else 0
            best = max(best, streak)
    wins, failures = sum(won for won, _ in outcomes), sum(bool(failure) for _, failure in outcomes)
    return Tally(len(outcomes), wins, failures, streak, best)


def claims(begun: QuerySet[Game]) -> list[Claim]:
    """Test each claim that these games bear on. Only games with the same versions, prompts and turns are pooled."""
    groups: dict[tuple[Version | None, tuple[Any, ...]], list[Result]] = defaultdict(list)
    for game in begun.select_related("imitator", "target", "prompts").defer("talks", "word_maps"):
        setting = game.mode, game.target, game.turns, game.prompts.number, bool(game.samples), game.protocol
        results = groups[game.imitator, setting]
        results += [Result("self", guess, failure) for guess, failure in game.self_trials if game.state == "over"]
        results.append(Result(game.arm, game.guess or None, game.failure))
    controls = {
        setting: decision_of(results, EPSILON, ALPHA)
        for (imitator, setting), results in groups.items()
        if imitator and imitator.spec.source == "control"
    }
    found = []
    for (imitator, setting), results in groups.items():
        mode, target, turns, prompts, saw_samples, _ = setting
        judge = f"{target}, by {target.spec.judging}" if target and mode == Game.Mode.IMITATE else "people"
        standing = assess(results, EPSILON, ALPHA, controls.get(setting, "undecided"))
        who = str(imitator or "people"), imitator.pk if imitator else None, str(target or "people"), judge
        found.append(Claim(*who, turns, prompts, saw_samples, standing, fooling_rate(counted(results))))
    return [claim for claim in found if claim.standing.trials]
