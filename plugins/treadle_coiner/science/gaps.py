"""Gaps in the language: places that lie among words, yet far from all of them."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from treadle.sdk.language import Weights
from treadle_coiner.science import english
from treadle_coiner.science.dictionary import Dictionary, open_dictionary
from treadle_coiner.science.requests import Progress
from treadle_coiner.science.vector_cache import Vectors

NEIGHBOURS = 8
WIDEST = 0.38
"""Words that are further than this from their midpoint have nothing in common."""
MOST_MOVES = 50
KEPT = 60
LANDMARKS = 600
BLOCK = 250
FEELINGS = {12, 37}
EXPERIENCE = {0, 4, 7, 9, 10, 11, 12, 26, 29, 31, 32, 37, 39, 41}
"""WordNet's adjectives, and its nouns and verbs of action, character, thought, speech, feeling and social life."""


@dataclass(frozen=True)
class Gap:
    words: list[str]
    """Its neighbours, nearest first. The gap is their midpoint."""
    distance: float
    """The mean cosine distance to them."""
    x: float
    y: float


@dataclass(frozen=True)
class Survey:
    gaps: list[Gap]
    """The widest first."""
    found: int
    """How many distinct ones the probes settled in."""
    landmarks: list[tuple[str, float, float]]
    """Familiar words on the same map."""


def find_gaps(weights: Weights, cache: Path, probes: int, seed: int) -> Generator[Progress, None, Survey]:
    def embed(texts: Sequence[str]) -> Vectors:
        from treadle_coiner.science.spaces import (
            open_space,
        )  # The stock encoder's vectors are shipped, so need no torch.

        return open_space(weights).embed(texts)

    dictionary = yield from open_dictionary(weights, cache, embed)
    return (yield from survey(dictionary.only(_surveyed(dictionary)), probes, seed))


def _surveyed(dictionary: Dictionary) -> list[str]:
    """Words for what people do and undergo: the half that are nearest to feelings, and one from each family."""
    category = {word: english.entries()[word].category for word in dictionary.words}
    words = [word for word in dictionary.words if category[word] in EXPERIENCE]
    felt = dictionary.of(words) @ dictionary.of([word for word in words if category[word] in FEELINGS]).mean(0)
    families: dict[str, str] = {}
    for word in compress(words, felt > np.median(felt)):
        families.setdefault(re.sub("^(?:un|in|im|dis|mis)(?=.{4})", "", word)[:4], word)
    return list(families.values())


def survey(dictionary: Dictionary, probes: int, seed: int) -> Generator[Progress, None, Survey]:
    random = np.random.default_rng(seed)
    vectors = dictionary.vectors
    points = vectors[random.integers(len(vectors), size=(probes, 2))].mean(1)
    around = np.full((probes, NEIGHBOURS), -1)
    moving = np.arange(probes)
    for _ in range(MOST_MOVES):
        settled = probes - len(moving)
        yield Progress(settled / probes, f"{settled:,} of {probes:,} probes have settled")
        near = np.concatenate(
            [_nearest(points[moving[at : at + BLOCK]], vectors) for at in range(0, len(moving), BLOCK)]
        )
        moved = (near != around[moving]).any(1)
        around[moving], points[moving] = near, vectors[near].mean(1)
        if not len(moving := moving[moved]):
            break

    points /= np.linalg.norm(points, axis=1, keepdims=True)
    distances = 1 - np.einsum("pd,pnd->pn", points, vectors[around])
    widest = max(WIDEST, np.median(distances.mean(1)))
    distinct: list[int] = []
    taken: list[set[int]] = []
    for probe in np.argsort(-distances.mean(1)):
        words = set(around[probe].tolist())
        if distances[probe].mean() <= widest and all(2 * len(words & other) < NEIGHBOURS for other in taken):
            distinct.append(probe)
            taken.append(words)

    kept = distinct[:KEPT]
    marks = random.permutation(min(len(vectors), 10 * LANDMARKS))[:LANDMARKS]
    flat = _flattened(np.concatenate([points[kept], vectors[marks]])).round(4).tolist()
    gaps = [
        Gap(
            [dictionary.words[at] for at in around[probe, distances[probe].argsort()]],
            float(distances[probe].mean()),
            *xy,
        )
        for probe, xy in zip(kept, flat, strict=False)
    ]
    landmarks = [(dictionary.words[at], x, y) for at, (x, y) in zip(marks, flat[len(kept) :], strict=True)]
    return Survey(gaps, len(distinct), landmarks)


def _nearest(points: Vectors, vectors: Vectors) -> np.ndarray:
    return np.sort(np.argpartition(points @ vectors.T, -NEIGHBOURS)[:, -NEIGHBOURS:])


def _flattened(points: Vectors) -> Vectors:
    """The first two principal components."""
    centred = points - points.mean(0)
    return np.asarray(centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T)
