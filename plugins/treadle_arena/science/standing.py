"""The verdict and rates of one ordered pair, from its trials."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from treadle_arena.science.evidence import Decision, Outcome, decide, interval
from treadle_arena.science.transcript import ARMS, Arm

Verdict = Decision | Literal["vacuous"]


@dataclass(frozen=True)
class Result:
    """A trial that has ended has either a guess or a failure."""

    arm: Arm
    guess: Arm | None = None
    failure: str = ""
    glances: tuple[Arm | None, ...] = ()
    """The guesses after the turns before the last."""

    @property
    def outcome(self) -> Outcome:
        return None if self.guess is None else self.guess == self.arm


@dataclass(frozen=True)
class ArmCount:
    trials: int
    accepted: int
    """How often the judge took the witness for the real thing."""
    failures: dict[str, int]


@dataclass(frozen=True)
class Standing:
    verdict: Verdict
    provisional: bool
    """Supported, but the judge has yet to show that it can catch the control."""
    reason: str
    trials: int
    correct: int
    interval: tuple[float, float]
    progress: float
    arms: dict[Arm, ArmCount]


@dataclass(frozen=True)
class Share:
    """A rate to plot, with its 95% Wilson interval. No decision rests on one."""

    hits: int
    trials: int
    interval: tuple[float, float]


def counted(launched: Iterable[Result]) -> list[Result]:
    """The trials that count: those launched before the first unfinished one.

    Counting in order of finishing would bias the test, since quick trials may differ from slow ones.
    """
    return list(takewhile(lambda result: result.guess or result.failure, launched))


def assess(launched: Iterable[Result], epsilon: float, alpha: float, control: Decision = "undecided") -> Standing:
    """A pair's verdict and rates. `control` is the decision on the scripted control under the same judge."""
    results = counted(launched)
    outcomes = [result.outcome for result in results]
    finding, correct = decide(outcomes, epsilon, alpha), outcomes.count(True)
    bounds, reason = interval(outcomes, alpha), ""
    if finding.decision == "supported":
        if control == "supported":
            reason = "The judge is blind: the scripted control passes too."
        # Use the interval, not the observed rate, because the test tends to stop when that rate is low by luck.
        elif bounds[1] < 0.5:
            reason = "The judge is wrong more often than chance allows, so its verdicts cannot be trusted."
    verdict: Verdict = "vacuous" if reason else finding.decision
    return Standing(
        verdict,
        verdict == "supported" and control != "refuted",
        reason,
        len(results),
        correct,
        bounds,
        finding.progress,
        {arm: _count([result for result in results if result.arm == arm]) for arm in ARMS},
    )


def decision_of(launched: Iterable[Result], epsilon: float, alpha: float) -> Decision:
    return decide((result.outcome for result in counted(launched)), epsilon, alpha).decision


def accuracy_by_turn(results: Sequence[Result], turns: int) -> list[Share]:
    """The judge's accuracy after each turn, among readable verdicts.

    A judge that stopped early keeps its verdict for the later turns.
    """
    judged = [(each.arm, [*each.glances, *[each.guess] * turns]) for each in results if each.guess]
    return [_share([guesses[turn] == arm for arm, guesses in judged if guesses[turn]]) for turn in range(turns)]


def fooling_rate(results: Sequence[Result]) -> Share:
    """The share of imitator trials that fooled the judge. A failed trial counts as not fooling it."""
    return _share([result.guess == "self" for result in results if result.arm == "imitator"])


def _share(hits: Sequence[bool]) -> Share:
    k, n, z = sum(hits), len(hits), 1.959964
    middle, reach = (k + z * z / 2) / (n + z * z), z * (k * (n - k) / max(n, 1) + z * z / 4) ** 0.5 / (n + z * z)
    return Share(k, n, (max(0, middle - reach), min(1, middle + reach)))


def _count(results: Sequence[Result]) -> ArmCount:
    failures = Counter(result.failure for result in results if result.failure)
    return ArmCount(len(results), sum(result.guess == "self" for result in results), dict(failures))
