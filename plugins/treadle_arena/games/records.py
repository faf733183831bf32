"""Totals over finished games: a person's own record, and tests of who can pass as whom."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena.models import Game, Version
from treadle_arena.science.standing import Result, Share, Standing, assess, counted, decision_of, fooling_rate

EPSILON, ALPHA = 0.1, 0.05


@dataclass(frozen=True)
class Tally:
    games: int
    won: int
    failed: int


@dataclass(frozen=True)
class Claim:
    imitator: str
    version: int | None
    """The imitator's, unless people imitated."""
    target: str
    judge: str
    turns: int
    prompts: int
    standing: Standing
    fooled: Share


def begun_in(project: Project) -> QuerySet[Game]:
    return Game.objects.filter(project=project).exclude(started_at=None).order_by("started_at")


def personal_record(project: Project, user: User) -> dict[str, Tally]:
    """A judge wins by being right. A twin or an imitator wins by being accepted, when theirs were the words shown."""
    over = begun_in(project).filter(state=Game.State.OVER)
    seats = {
        "judge": (over.filter(judge=user), Q(guess=F("arm"))),
        "twin": (over.filter(witness=user, mode=Game.Mode.TWINS, arm="self"), Q(guess="self")),
        "imitator": (over.filter(witness=user, mode=Game.Mode.IMITATE), Q(guess="self")),
    }
    return {
        seat: Tally(
            **games.aggregate(games=Count("pk"), won=Count("pk", filter=won), failed=Count("pk", filter=Q(guess="")))
        )
        for seat, (games, won) in seats.items()
    }


def claims(begun: QuerySet[Game]) -> list[Claim]:
    """Test each claim that these games bear on. Only games with the same versions, prompts and turns are pooled."""
    groups: dict[tuple[Version | None, tuple[Any, ...]], list[Result]] = defaultdict(list)
    for game in begun.select_related("imitator", "target", "prompts").defer("talks"):
        results = groups[game.imitator, (game.mode, game.target, game.turns, game.prompts.number, game.protocol)]
        results += [Result("self", guess, failure) for guess, failure in game.self_trials if game.state == "over"]
        results.append(Result(game.arm, game.guess or None, game.failure))
    controls = {
        setting: decision_of(results, EPSILON, ALPHA)
        for (imitator, setting), results in groups.items()
        if imitator and imitator.spec.source == "control"
    }
    found = []
    for (imitator, setting), results in groups.items():
        mode, target, turns, prompts, _ = setting
        judge = f"{target}, by {target.spec.judging}" if mode == Game.Mode.IMITATE else "people"
        standing = assess(results, EPSILON, ALPHA, controls.get(setting, "undecided"))
        who = str(imitator or "people"), imitator.pk if imitator else None, str(target or "people"), judge
        found.append(Claim(*who, turns, prompts, standing, fooling_rate(counted(results))))
    return [claim for claim in found if claim.standing.trials]
