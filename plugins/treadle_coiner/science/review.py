"""A closer look at a search's shortlist. One encoder can be fooled by letters that mean nothing to anyone else."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from treadle_coiner.science.atlas import Vectors
from treadle_coiner.science.pool import Pool
from treadle_coiner.science.requests import Candidate

BY_MERIT, BY_FIT = 60, 30
Opinion = Callable[[list[str]], Vectors]
"""Another encoder's cosine between each word and the meaning."""


def review(pool: Pool, definitions: Vectors, opinion: Opinion | None) -> None:
    """Leave only the shortlist in the pool, ranked afresh. `definitions` are those of unrelated words."""
    everyone = pool.candidates.values()
    best = (
        sorted(everyone, key=lambda each: -each.merit)[:BY_MERIT]
        + sorted(everyone, key=lambda each: -each.fit)[:BY_FIT]
    )
    if not (shortlist := {each.word: each for each in [*best, *pool.leaders(pool.controls.count)]}):
        return
    words = list(shortlist)
    vectors = np.array([pool.vectors[word] for word in words])
    fit = vectors @ pool.target
    merits = (
        0.2 * fit
        + 0.5 * (_on_our_scale(pool, opinion, words) if opinion else fit)
        + 0.15 * np.array([_fit_of_sources(pool, each) for each in shortlist.values()])
        + 0.2 * _closeness(vectors, pool.atlas.vectors, 50)  # It recalls real words,
        - 0.3 * _closeness(vectors, definitions, 5)  # and would not do for some other meaning.
        + 0.04 * pool.unit * np.array([all(piece.source for piece in each.pieces) for each in shortlist.values()])
        - 0.35 * pool.prices(words)
    )
    pool.candidates = {
        word: replace(shortlist[word], merit=float(merit)) for word, merit in zip(words, merits, strict=True)
    }


def _on_our_scale(pool: Pool, opinion: Opinion, words: list[str]) -> Vectors:
    """Encoders differ in how widely their cosines range, which some apt and some unrelated real words show."""
    gauge = [*pool.atlas.nearest(pool.target, 15), *pool.atlas.words[::1500]]
    theirs = opinion([*gauge, *words])
    return np.asarray(theirs[len(gauge) :] * (pool.atlas.of(gauge) @ pool.target).std() / theirs[: len(gauge)].std())


def _fit_of_sources(pool: Pool, candidate: Candidate) -> float:
    if not (sources := [piece.source for piece in candidate.pieces if piece.source]):
        return candidate.fit
    together = pool.atlas.of(sources).sum(0)
    return float(together @ pool.target / np.linalg.norm(together))


def _closeness(vectors: Vectors, others: Vectors, count: int) -> Vectors:
    """Each vector's mean cosine to its `count` nearest others."""
    return np.asarray(np.partition(vectors @ others.T, -count)[:, -count:].mean(1))
