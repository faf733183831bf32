"""A closer look at a search's shortlist. One encoder can be fooled by letters that mean nothing to anyone else."""

from dataclasses import dataclass, replace

import numpy as np

from treadle_coiner.science.dictionary import Embed, Vectors
from treadle_coiner.science.pool import Pool
from treadle_coiner.science.requests import Candidate

BY_MERIT, BY_FIT = 120, 50
RIVALS = 5


@dataclass(frozen=True)
class Critic:
    """Another encoder where there is one, else the search's own."""

    embed: Embed
    aim: Vectors
    definitions: Vectors
    """Those of unrelated words."""


def review(pool: Pool, critic: Critic) -> None:
    """Leave only the shortlist in the pool, ranked afresh."""
    everyone = pool.candidates.values()
    best = (
        sorted(everyone, key=lambda each: -each.merit)[:BY_MERIT]
        + sorted(everyone, key=lambda each: -each.fit)[:BY_FIT]
    )
    if not (shortlist := {each.word: each for each in [*best, *pool.leaders(pool.controls.count)]}):
        return
    words = list(shortlist)
    merits = (
        0.65 * _verdicts(pool, critic, words)
        + 0.1 * np.array([each.fit + _fit_of_sources(pool, each) for each in shortlist.values()])
        + 0.02 * pool.unit * np.array([all(piece.source for piece in each.pieces) for each in shortlist.values()])
        - 0.012 * pool.unit * np.array([len(word) for word in words])  # People would rather say a short word.
        - 0.4 * pool.prices(words)
    )
    pool.candidates = {
        word: replace(shortlist[word], merit=float(merit)) for word, merit in zip(words, merits, strict=True)
    }


def _verdicts(pool: Pool, critic: Critic, words: list[str]) -> Vectors:
    """How well each word does for this meaning, less some of how well it would do for others."""
    # Encoders differ in how widely their cosines range, which some apt and some unrelated real words show.
    gauge = [*pool.atlas.nearest(pool.target, 15), *pool.atlas.words[::1500]]
    real, coined = np.split(critic.embed([*gauge, *words]), [len(gauge)])
    scale = (pool.atlas.of(gauge) @ pool.target).std() / (real @ critic.aim).std()
    elsewhere = np.partition(coined @ critic.definitions.T, -RIVALS)[:, -RIVALS:].mean(1)
    return np.asarray(scale * (coined @ critic.aim - 0.6 * elsewhere))


def _fit_of_sources(pool: Pool, candidate: Candidate) -> float:
    if not (sources := [piece.source for piece in candidate.pieces if piece.source]):
        return candidate.fit
    together = pool.atlas.of(sources).sum(0)
    return float(together @ pool.target / np.linalg.norm(together))
