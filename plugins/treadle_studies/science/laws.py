"""A qualitative scaling law: the need as a straight line in the logarithm of a model's size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treadle_studies.science.needs import LEVEL, Floats, Sample

FEWEST_SIZES = 4
LEAST_SPAN = 2
"""How many times the largest model must be the smallest."""
LARGEST_POWER = 18
"""The law is never extrapolated past ten to this power of parameters."""
TAILS = [(1 - LEVEL) / 2, (1 + LEVEL) / 2]


@dataclass(frozen=True)
class Band:
    parameters: float
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Range:
    value: float
    low: float
    high: float | None


@dataclass(frozen=True)
class Law:
    caveat: str = ""
    """Why there is no curve, or no extrapolation."""
    curve: list[Band] = field(default_factory=list)
    """Across the sizes that were measured."""
    slope: Range | None = None
    """Bits per token for each tenfold rise in size."""
    zero_at: Range | None = None
    """The parameters at which the line reaches zero bits."""


def fit_law(models: Sequence[tuple[int, Sample]]) -> Law:
    """Fit the law to each model's number of parameters and its attempts."""
    sizes = [parameters for parameters, _ in models]
    if len(set(sizes)) < FEWEST_SIZES:
        return Law(f"Too few models for a scaling law: it takes {FEWEST_SIZES} sizes, and there are {len(set(sizes))}.")
    if max(sizes) < LEAST_SPAN * min(sizes):
        return Law(f"The models are too alike in size: the largest must be {LEAST_SPAN} times the smallest.")
    if any(sample.centre is None or sample.size < 2 for _, sample in models):
        return Law("A model's need has only a bound so far, and a law that left it out would be biased.")
    powers = np.log10(sizes)
    line, lines = _lines(powers, [sample for _, sample in models])
    curve = [
        Band(float(10**power), *map(float, [line @ (1, power), *np.quantile(lines @ (1, power), TAILS)]))
        for power in np.linspace(powers.min(), powers.max(), 25)
    ]
    steepest, flattest = map(float, np.quantile(lines[:, 1], TAILS))
    slope = Range(float(line[1]), steepest, flattest)
    if flattest >= 0:
        return Law("These models show no clear fall with size, so nothing is extrapolated.", curve, slope)
    zeros = np.where(lines[:, 1] < 0, -lines[:, 0] / lines[:, 1], math.inf)
    zero, (first, last) = -line[0] / line[1], np.quantile(zeros, TAILS, method="nearest")
    if zero > LARGEST_POWER:
        return Law("The fall is too slight to reach zero at any size that could be built.", curve, slope)
    return Law(
        "", curve, slope, Range(float(10**zero), float(10**first), float(10**last) if last <= LARGEST_POWER else None)
    )


def _lines(powers: Floats, samples: Sequence[Sample]) -> tuple[Floats, Floats]:
    """The least-squares intercept and slope, and their studentised bootstrap.

    Models stray from any law, however many attempts each has. So a resample also moves each by the scatter that the
    attempts do not explain.
    """
    rng = np.random.default_rng(0)
    design = np.column_stack([np.ones_like(powers), powers])
    solve = np.linalg.pinv(design)

    def scatter(values: Floats) -> Floats:
        residuals = values - values @ (design @ solve)
        return np.asarray(np.sqrt((residuals**2).sum(-1) / (len(powers) - 2)) + 1e-9)

    centres = np.array([sample.centre for sample in samples], dtype=float)
    errors = np.column_stack([sample.resampled(rng) for sample in samples]) - centres
    straying = math.sqrt(max(0, scatter(centres) ** 2 - errors.var(0).mean()))
    errors += rng.normal(0, straying, errors.shape)
    line = solve @ centres
    return line, line - errors @ solve.T * (scatter(centres) / scatter(errors))[:, None]
