"""From votes to scores with intervals, and from scores to ranks."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev
from typing import TypeVar

import numpy as np

Key = TypeVar("Key", bound=Hashable)
Comparison = tuple[int, int, float]
"""Two entries, and the first one's share of the win: 1, 0, or a half for a tie."""

PRIOR_SD = 2.0
"""The prior's standard deviation for a strength, in log-odds. It keeps an unbeaten entry's strength finite."""
LEVEL = 0.95
TIE_RULE = "Scores that agree to two decimal places go to the entry with fewer bits. If those agree too, it is a tie."
GOLF_TIE_RULE = "Entries whose bits agree to two decimal places tie."


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None

    def within(self, least: float, most: float) -> "Estimate":
        """A copy with its interval cut to the values that are possible."""
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(least, self.low), min(most, self.high))


def bradley_terry(entries: int, comparisons: Sequence[Comparison]) -> list[Estimate]:
    """Strengths in log-odds against the average entry, with intervals from the curvature at the fit."""
    from scipy.sparse import coo_array, vstack
    from sklearn.linear_model import LogisticRegression

    first, second, share = map(np.array, zip(*comparisons, strict=True))
    votes = len(share)
    cells = (np.tile(np.arange(votes), 2).astype(np.int32), np.concatenate([first, second]).astype(np.int32))
    design = coo_array((np.repeat([1.0, -1.0], votes), cells), shape=(votes, entries)).tocsr()
    fit = LogisticRegression(C=PRIOR_SD**2, fit_intercept=False, tol=1e-8, max_iter=1000).fit(
        vstack([design, design]), np.repeat([1, 0], votes), sample_weight=np.concatenate([share, 1 - share])
    )
    strengths, chances = fit.coef_[0], fit.predict_proba(design)
    curvature = (design.T @ design.multiply(chances.prod(1)[:, None])).toarray() + np.eye(entries) / PRIOR_SD**2
    centring = np.eye(entries) - 1 / entries
    reach = NormalDist().inv_cdf((1 + LEVEL) / 2) * np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))
    return [Estimate(float(s), float(s - r), float(s + r)) for s, r in zip(strengths, reach, strict=True)]


def mean_marks(marks: Sequence[Sequence[float]]) -> list[Estimate]:
    """Each entry's mean mark, with Student's interval where it has more than one judge."""
    from scipy.stats import t

    def estimate(own: Sequence[float]) -> Estimate:
        mean = fmean(own)
        if len(own) < 2:
            return Estimate(mean)
        reach = float(t.ppf((1 + LEVEL) / 2, len(own) - 1)) * stdev(own) / math.sqrt(len(own))
        return Estimate(mean, mean - reach, mean + reach)

    return [estimate(own) for own in marks]


def places(results: Mapping[Key, tuple[float, float]]) -> dict[Key, int]:
    """Each entry's place, from its score and bits, under the tie rule. If two tie for first, the next is third."""
    keys = {key: (-round(score, 2), round(bits, 2)) for key, (score, bits) in results.items()}
    order = sorted(keys.values())
    return {key: order.index(own) + 1 for key, own in keys.items()}
