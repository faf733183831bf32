"""A tournament's pairs and the outcomes of their trials, read in two queries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from treadle_arena.models import Pair, Tournament, Trial, Version
from treadle_arena.science.standing import Result, Standing, assess, counted, decision_of


@dataclass(frozen=True)
class Scoreboard:
    tournament: Tournament
    pairs: list[Pair]
    launched: dict[int, list[Result]]
    """By the id of the pair, in order of launch."""

    @property
    def versions(self) -> list[Version]:
        """Every imitator and target, with the control last."""
        everyone = dict.fromkeys(version for pair in self.pairs for version in (pair.imitator, pair.target))
        return sorted(everyone, key=lambda version: version.spec.source == "control")

    @property
    def rounds(self) -> list[Pair]:
        """The pairs other than the control's. In a closed loop, each is a round."""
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

    @property
    def rounds_left(self) -> int:
        """The rounds of a closed loop that have not begun."""
        loop = self.tournament.plan.loop
        return loop.rounds - len(self.rounds) if loop else 0

    def trials_wanted(self, standings: dict[int, Standing]) -> dict[int, int]:
        """How many more trials each pair may have, by its id. Pairs that may have none are left out."""
        plan, wanted = self.tournament.plan, {}
        for pair in self.pairs:
            undecided = standings[pair.pk].verdict == "undecided"
            most = plan.fixed_trials(pair.is_control) or (plan.max_trials if undecided else 0)
            if (more := most - len(self.launched[pair.pk])) > 0:
                wanted[pair.pk] = more
        return wanted

    def counted_trials(self, pairs: list[Pair], **filters: str) -> Iterator[Trial]:
        """The trials that the standings count, by pair and in order of launch."""
        by_id = {pair.pk: pair for pair in pairs}
        counts = {pk: len(counted(self.launched[pk])) for pk in by_id}
        for trial in Trial.objects.filter(pair__in=pairs, **filters).order_by("pair__number", "number").iterator():
            if trial.number < counts[trial.pair_id]:
                trial.pair = by_id[trial.pair_id]
                yield trial


def read_scoreboard(tournament: Tournament) -> Scoreboard:
    pairs = list(tournament.pairs.select_related("imitator", "target"))
    launched: dict[int, list[Result]] = {pair.pk: [] for pair in pairs}
    rows: Iterable[Any] = Trial.objects.filter(pair__in=pairs).values_list("pair", "arm", "guess", "failure", "glances")
    for pair, arm, guess, failure, glances in rows:
        launched[pair].append(Result(arm, guess or None, failure, tuple(glances)))
    return Scoreboard(tournament, pairs, launched)
