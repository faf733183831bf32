"""Synthetic curators, whose need follows a known law."""

import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

import numpy as np

from treadle_studies.science.laws import fit_law
from treadle_studies.science.needs import Observation, Sample, observe

SIZES = [10**8, 3 * 10**8, 10**9, 3 * 10**9, 10**10]
SLOPE, ZERO_AT, SPREAD, BUDGET = -0.5, 5e10, 0.3, 1.5
Curator = Callable[[np.random.Generator, float, int], list[Observation]]


def planted(size: float) -> float:
    return SLOPE * math.log10(size / ZERO_AT)


def people(rng: np.random.Generator, need: float, attempts: int) -> list[Observation]:
    """They spend what a piece needs, unless their patience or the budget ends first."""
    needs, limits = rng.normal(need, SPREAD, attempts).clip(0), rng.uniform(0.5, 4, attempts).clip(max=BUDGET)
    return [observe(float(min(own, limit)), own <= limit, False) for own, limit in zip(needs, limits, strict=True)]


def bot(rng: np.random.Generator, need: float, attempts: int) -> list[Observation]:
    efforts = np.resize([0, 0.4, 0.8, 1.2, 1.6, 2], attempts)
    return [observe(float(effort), rng.normal(need, SPREAD) <= effort, True) for effort in efforts]


def coverage(curator: Curator, straying: float, studies: int, attempts: int = 24) -> dict[str, float]:
    """How often each 95% interval holds the truth, among the studies that give it. Models stray from the law."""
    rng, held = np.random.default_rng(0), defaultdict(list)
    for _ in range(studies):
        needs = [rng.normal(planted(size), straying) for size in SIZES]
        samples = [Sample(curator(rng, need, attempts)) for need in needs]
        for truth, found in zip(needs, map(Sample.need, samples), strict=True):
            held["need"].append(found.low <= max(0, truth) <= (math.inf if found.high is None else found.high))
        law = fit_law(list(zip(SIZES, samples, strict=True)))
        held["band"] += [band.low <= planted(band.parameters) <= band.high for band in law.curve]
        if law.slope:
            held["slope"].append(law.slope.low <= SLOPE <= (law.slope.high or 0))
        if law.zero_at:
            held["zero"].append(law.zero_at.low <= ZERO_AT <= (law.zero_at.high or math.inf))
    return {name: fmean(own) for name, own in held.items()}
