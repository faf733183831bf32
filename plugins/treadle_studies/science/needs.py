"""How many bits a token a model needs, from attempts of which many give only a bound.

The need of one attempt is taken as normal, and a need below zero means that the model meets the standard alone.
The likelihood is worked out on a grid, which cannot fail to converge when every attempt is censored.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.95
RESAMPLES = 400
FEWEST_CURATORS = 3

Floats = NDArray[np.float64]
Bound = Literal["exactly", "at most", "more than"]


@dataclass(frozen=True)
class Observation:
    """What one attempt says of the need, in bits per token."""

    bound: Bound
    bits_per_token: float


@dataclass(frozen=True)
class Need:
    """The median need and its interval. A value is None where the attempts do not determine it."""

    value: float | None
    low: float
    high: float | None


@dataclass(frozen=True)
class Saving:
    value: float
    low: float
    high: float


def observe(bits_per_token: float, met: bool, fixed_effort: bool) -> Observation:
    """A person spends what the piece needs. A bot spends the same regardless, so its success is only a bound."""
    if not met:
        return Observation("more than", bits_per_token)
    return Observation("at most" if fixed_effort or bits_per_token == 0 else "exactly", bits_per_token)


class Sample:
    """Attempts with one model, one kind of curator and one category, from which one need is estimated."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        from scipy.special import log_ndtr

        self.size = len(observations)
        self.bounds = {each.bound for each in observations}
        distinct = {each: index for index, each in enumerate(dict.fromkeys(observations))}
        self._rows = np.array([distinct[each] for each in observations])
        top = max(each.bits_per_token for each in observations) or 1.0
        self._centres = np.linspace(-top, 2 * top, 301)
        # With bounds alone, the spread is known no more finely than the steps between budgets. A smaller one is not
        # tried, since it would make the interval too narrow.
        spreads = top * np.geomspace(0.1 if self.bounds == {"at most", "more than"} else 0.01, 10, 40)

        def log_likelihood(each: Observation) -> Floats:
            z = (each.bits_per_token - self._centres[:, None]) / spreads
            if each.bound == "exactly":
                return np.asarray(-z * z / 2 - np.log(spreads))
            return np.asarray(log_ndtr(z if each.bound == "at most" else -z))

        self._table = np.array([log_likelihood(each).ravel() for each in distinct], dtype=np.float32)
        self._profile = self._profiles(np.ones((1, self.size)))[0]

    @property
    def centre(self) -> float | None:
        """The fitted centre, which may be below zero. None if the attempts bound it from one side only."""
        best = int(self._profile.argmax())
        two_sided = "exactly" in self.bounds or len(self.bounds) > 1
        return float(self._centres[best]) if two_sided and 0 < best < len(self._centres) - 1 else None

    def need(self) -> Need:
        """The need, with its profile likelihood interval.

        The cut-off is the one that gives Student's interval when nothing is censored.
        """
        from scipy.special import stdtrit

        n = self.size
        cut = n / 2 * math.log1p(stdtrit(n - 1, (1 + LEVEL) / 2) ** 2 / (n - 1)) if n > 1 else math.inf
        inside = np.flatnonzero(self._profile >= self._profile.max() - cut)
        margin = (self._centres[1] - self._centres[0]) / 2
        low = _floored(self._centres[inside[0]] - margin)
        high = _floored(self._centres[inside[-1]] + margin) if inside[-1] < len(self._centres) - 1 else None
        if (centre := self.centre) is not None:
            return Need(_floored(centre), low, high)
        below = self._profile[0] == self._profile.max() and (high == 0 or "more than" in self.bounds)
        return Need(0.0 if below and n > 1 else None, low, high)

    def resampled(self, rng: np.random.Generator, clusters: Sequence[int] | None = None) -> Floats:
        """The centre in each bootstrap sample of the attempts, or of their clusters, numbered from 0."""
        members = np.arange(self.size) if clusters is None else np.array(clusters)
        count = int(members.max()) + 1
        weights = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)[:, members]
        return np.asarray(self._centres[self._profiles(weights).argmax(1)])

    def _profiles(self, weights: NDArray[np.number]) -> Floats:
        """For each row of weights on the attempts: the log-likelihood of each centre, at its best spread."""
        counts = np.zeros((len(self._table), len(weights)), dtype=np.float32)
        np.add.at(counts, self._rows, weights.T)
        return np.asarray((counts.T @ self._table).reshape(len(weights), len(self._centres), -1).max(2))


def saving(without: Sequence[Sequence[Observation]], having: Sequence[Sequence[Observation]]) -> Saving | None:
    """The bits per token that a tool saves. Curators are resampled, since the tool was assigned by curator."""
    from scipy.special import stdtrit

    fewest = min(len(without), len(having))
    if fewest < FEWEST_CURATORS:
        return None
    rng, centres, variance = np.random.default_rng(0), [], 0.0
    for curators in (without, having):
        sample = Sample([each for own in curators for each in own])
        if sample.centre is None:
            return None
        centres.append(sample.centre)
        clusters = [number for number, own in enumerate(curators) for _ in own]
        variance += float(sample.resampled(rng, clusters).var()) * len(curators) / (len(curators) - 1)
    value, reach = centres[0] - centres[1], float(stdtrit(fewest - 1, (1 + LEVEL) / 2)) * math.sqrt(variance)
    return Saving(value, value - reach, value + reach)


def _floored(bits_per_token: float) -> float:
    return max(0.0, round(float(bits_per_token), 9))
