"""A tournament's pairs and their trials, read at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from treadle_arena.models import Pair, Tournament, Trial, Version
from treadle_arena.science.standing import Result, Standing, assess, decision_of


@dataclass(frozen=True)
class Scoreboard:
    tournament: Tournament
    pairs: list[Pair]
    launched: dict[int, list[Result]]
    """By the id of the pair, in order of launch."""

    @property
    def versions(self) -> list[Version]:
        """The control comes last."""
        everyone = dict.fromkeys(version for pair in self.pairs for version in (pair.imitator, pair.target))
        return sorted(everyone, key=lambda version: version.spec.source == "control")

    @property
    def rounds(self) -> list[Pair]:
        return [pair for pair in self.pairs if not pair.is_control]

    def standings(self, epsilon: float) -> dict[int, Standing]:
        alpha = self.tournament.alpha
        controls = {
            pair.target_id: decision_of(self.launched[pair.pk], epsilon, alpha)
            for pair in self.pairs
            if pair.is_control
        }
        return {
            pair.pk: assess(self.launched[pair.pk], epsilon, alpha, controls[pair.target_id]) for pair in self.pairs
        }


def read_scoreboard(tournament: Tournament) -> Scoreboard:
    pairs = list(tournament.pairs.select_related("imitator", "target"))
    launched: dict[int, list[Result]] = {pair.pk: [] for pair in pairs}
    rows: Iterable[Any] = Trial.objects.filter(pair__in=pairs).values_list("pair", "arm", "guess", "failure", "glances")
    for pair, arm, guess, failure, glances in rows:
        launched[pair].append(Result(arm, guess or None, failure, tuple(glances)))
    return Scoreboard(tournament, pairs, launched)


def charge(tournament: Tournament, tokens: int, cost: float) -> None:
    Tournament.objects.filter(pk=tournament.pk).update(tokens=F("tokens") + tokens, cost=F("cost") + cost)
