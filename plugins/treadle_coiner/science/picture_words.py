"""Putting a picture into words, so that a sentence encoder can search for its name."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treadle.sdk.language import Weights
from treadle_coiner.science import english
from treadle_coiner.science.decency import offends
from treadle_coiner.science.meanings import Term
from treadle_coiner.science.requests import Progress
from treadle_coiner.science.vector_cache import Embed, Vectors, cached_vectors

LABELS = 8
CHUNK = 100


@dataclass(frozen=True)
class SeenPicture:
    vector: Vectors
    embed: Embed
    """The picture model's text side, which is too slow for more than a shortlist."""
    terms: tuple[Term, ...]
    """The words that suit the picture best, with weights that add up to 1."""
    spread: float
    """The standard deviation of words' cosines with it."""

    def fits(self, texts: Sequence[str]) -> Vectors:
        """How well each text suits the picture, in standard deviations."""
        return self.embed(texts) @ self.vector / self.spread


def describe(weights: Weights, cache: Path, embed: Embed, vector: Vectors) -> Generator[Progress, None, SeenPicture]:
    words = english.shipped("pictured.xz")
    cosines = (yield from cached_vectors(weights, cache, embed, words, CHUNK)) @ vector
    *best, next_best = [at for at in np.argsort(-cosines) if not offends(words[at])][: LABELS + 1]
    leads = cosines[best] - cosines[next_best] + 0.2 * cosines.std()
    terms = tuple(Term(words[at], float(lead / leads.sum())) for at, lead in zip(best, leads, strict=True))
    return SeenPicture(vector, embed, terms, float(cosines.std()))
