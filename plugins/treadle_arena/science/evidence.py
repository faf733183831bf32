"""A test of "the judge is right at most p0 of the time" that stays valid however often anyone looks."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Decision = Literal["supported", "refuted", "undecided"]
Outcome = bool | None
"""Whether the verdict was right, or None for a failed trial."""
_EDGE = 1e-9


@lru_cache(2**16)
def log_evidence_for(right: int, trials: int, p0: float) -> float:
    """The likelihood ratio against p0, averaged uniformly over (0, p0)."""
    from scipy.special import betainc, betaln

    wrong = trials - right
    mass = float(betainc(right + 1, wrong + 1, p0))
    if mass == 0:  # It underflows only far on the other side of p0, where the evidence is below 1.
        return -math.inf
    integral = math.log(mass) + float(betaln(right + 1, wrong + 1))
    return integral - (right + 1) * math.log(p0) - wrong * math.log1p(-p0)


def log_evidence_against(right: int, trials: int, p0: float) -> float:
    """The likelihood ratio against p0, averaged uniformly over (p0, 1)."""
    return log_evidence_for(trials - right, trials, 1 - p0)


@dataclass(frozen=True)
class Finding:
    decision: Decision
    progress: float
    """Progress to a decision: the log of the stronger evidence, divided by the log of the threshold."""


def decide(outcomes: Iterable[Outcome], epsilon: float, alpha: float) -> Finding:
    """The first decision reached, looking after every trial."""
    p0, enough, strongest = 0.5 + epsilon, -math.log(alpha), 0.0
    for trials, right, failed in _counts(outcomes):
        pro, contra = log_evidence_for(right + failed, trials, p0), log_evidence_against(right, trials, p0)
        if (strongest := max(pro, contra)) >= enough:
            return Finding("supported" if pro > contra else "refuted", 1)
    return Finding("undecided", strongest / enough)


def interval(outcomes: Iterable[Outcome], alpha: float) -> tuple[float, float]:
    """The rates that were never ruled out, at level 1 - 2 alpha. It stops narrowing before it would be empty."""
    low, high = 0.0, 1.0
    for trials, right, failed in _counts(outcomes):
        lower = 1 - _upper(trials - right, trials, alpha, 1 - low)
        upper = _upper(right + failed, trials, alpha, high)
        if lower > upper:
            break
        low, high = lower, upper
    return low, high


@lru_cache(2**16)
def _upper(right: int, trials: int, alpha: float, known: float) -> float:
    """The least p0 at which the claim is supported, or `known` if that is lower.

    It can be found as a root, because the evidence for the claim rises with p0.
    """
    from scipy.optimize import brentq

    def surplus(p0: float) -> float:
        return log_evidence_for.__wrapped__(right, trials, p0) + math.log(alpha)

    # At the observed rate the evidence is at most 1, so that brackets the root.
    observed, top = max(right / trials, _EDGE), min(known, 1 - _EDGE)
    return float(brentq(surplus, observed, top, xtol=_EDGE)) if observed < top and surplus(top) > 0 else known


def _counts(outcomes: Iterable[Outcome]) -> Iterator[tuple[int, int, int]]:
    right = failed = 0
    for trials, outcome in enumerate(outcomes, 1):
        right += outcome is True
        failed += outcome is None
        yield trials, right, failed
