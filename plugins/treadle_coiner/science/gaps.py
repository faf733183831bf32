"""Gaps in the language: places that lie among words, yet far from all of them."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from treadle_coiner.science.dictionary import Atlas, Vectors
from treadle_coiner.science.requests import Progress

NEIGHBOURS = 8
MOST_MOVES = 50
KEPT = 60
LANDMARKS = 600
BLOCK = 250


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


def survey(atlas: Atlas, probes: int, seed: int) -> Generator[Progress, None, Survey]:
    random = np.random.default_rng(seed)
    vectors = atlas.vectors
    points = random.standard_normal((probes, vectors.shape[1]), np.float32)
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
    distinct: list[int] = []
    taken: list[set[int]] = []
    for probe in np.argsort(-distances.mean(1)):
        words = set(around[probe].tolist())
        if all(2 * len(words & other) < NEIGHBOURS for other in taken):
            distinct.append(probe)
            taken.append(words)

    kept = distinct[:KEPT]
    marks = random.permutation(min(len(vectors), 10 * LANDMARKS))[:LANDMARKS]
    flat = _flattened(np.concatenate([points[kept], vectors[marks]])).round(4).tolist()
    gaps = [
        Gap([atlas.words[at] for at in around[probe, distances[probe].argsort()]], float(distances[probe].mean()), *xy)
        for probe, xy in zip(kept, flat, strict=False)
    ]
    landmarks = [(atlas.words[at], x, y) for at, (x, y) in zip(marks, flat[len(kept) :], strict=True)]
    return Survey(gaps, len(distinct), landmarks)


def _nearest(points: Vectors, vectors: Vectors) -> np.ndarray:
    return np.sort(np.argpartition(points @ vectors.T, -NEIGHBOURS)[:, -NEIGHBOURS:])


def _flattened(points: Vectors) -> Vectors:
    """The first two principal components."""
    centred = points - points.mean(0)
    return np.asarray(centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T)
