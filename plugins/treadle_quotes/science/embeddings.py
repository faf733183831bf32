"""Classifying by embeddings: kernel ridge regression, logistic regression and nearest neighbours on unit vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import softmax

from treadle_quotes.science.texts import READ

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

SEED = 0
SHARPNESS = 2.0
SIZE = 0.3
RIDGE = 0.2
EXACT = 5000
LANDMARKS = 3000
CHUNK = 4000
FREEDOM = 30
"""The inverse of logistic regression's penalty, often called C."""
LOGISTIC_ROWS = 20_000
LOGISTIC_STEPS = 30


def kernel(similarities: Floats, row_sizes: Floats, column_sizes: Floats) -> Floats:
    """An RBF kernel on embeddings, higher for texts of similar size. A text's size is the log of its length."""
    values = similarities - 1
    values *= SHARPNESS
    np.exp(values, out=values)
    sizes, which = np.unique(row_sizes, return_inverse=True)
    values *= (1 - SIZE + SIZE * np.exp(-((sizes[:, None] - column_sizes) ** 2) / 2))[which]
    return values


def sizes_of(texts: Sequence[str]) -> Floats:
    return np.log1p(np.array([min(len(text), READ) for text in texts], np.float32))


def fit_ridge(vectors: Floats, sizes: Floats, targets: csr_array) -> tuple[Ints, Floats]:
    """Landmark rows and their coefficients: exact on small data, and Nyström's approximation on large."""
    rows = len(vectors)
    if rows <= EXACT:
        gram = kernel(vectors @ vectors.T, sizes, sizes)
        gram[np.diag_indices(rows)] += RIDGE
        factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        return np.arange(rows), linalg.cho_solve(factor, targets.toarray(), check_finite=False)
    landmarks = np.random.default_rng(SEED).permutation(rows)[:LANDMARKS]
    anchors, anchor_sizes = vectors[landmarks], sizes[landmarks]
    # The jitter keeps it solvable when landmarks are duplicates.
    normal = RIDGE * kernel(anchors @ anchors.T, anchor_sizes, anchor_sizes) + 0.01 * np.eye(len(anchors))
    moments = np.zeros((len(anchors), targets.shape[1]))
    for at in range(0, rows, CHUNK):
        block = kernel(vectors[at : at + CHUNK] @ anchors.T, sizes[at : at + CHUNK], anchor_sizes)
        normal += block.T @ block
        moments += (targets[at : at + CHUNK].T @ block).T
    return landmarks, np.linalg.solve(normal, moments).astype(np.float32)


def fit_logistic(vectors: Floats, labels: Ints, count: int) -> Floats:
    """Fit logistic regression, and return its weights as dimensions by labels.

    On large data the commoner labels are thinned, which the prior makes up for.
    """
    if len(labels) > LOGISTIC_ROWS:
        kept = np.random.default_rng(SEED).random(len(labels)) * np.bincount(labels)[labels] < LOGISTIC_ROWS / count
        vectors, labels = vectors[kept], labels[kept]
    every = np.arange(len(labels))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        errors = softmax(vectors @ flat.reshape(-1, count).astype(np.float32), axis=1)
        value = flat @ flat / (2 * FREEDOM) - np.log(errors[every, labels].clip(1e-30)).sum(dtype=float)
        errors[every, labels] -= 1
        return value, (vectors.T @ errors).ravel() + flat / FREEDOM

    start = np.zeros(vectors.shape[1] * count)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": LOGISTIC_STEPS})
    return np.asarray(best.x.reshape(-1, count), np.float32)


def closest_two(similarities: Floats, labels: Ints, count: int) -> Floats:
    """For each label, the mean similarity of its two nearest rows. `labels` must be sorted."""
    edges = np.searchsorted(labels, np.arange(count + 1))
    present = np.flatnonzero(np.diff(edges))
    starts, sizes = edges[present], np.diff(edges)[present]
    first = np.maximum.reduceat(similarities, starts, axis=1)
    # Copies of the nearest row count as one.
    others = np.where(similarities < np.repeat(first, sizes, axis=1), similarities, -2)
    second = np.maximum.reduceat(others, starts, axis=1)
    scores = np.repeat(first.min(1, keepdims=True), count, axis=1)
    scores[:, present] = (first + np.where(second > -2, second, first)) / 2
    return scores


def nearest(similarities: Floats, most: int) -> Ints:
    """The columns of each row's greatest similarities, the greatest first."""
    most = min(most, similarities.shape[-1])
    top = np.argpartition(similarities, -most, axis=-1)[..., -most:]
    order = np.argsort(-np.take_along_axis(similarities, top, -1), axis=-1, kind="stable")
    return np.take_along_axis(top, order, -1)


def votes(neighbours: Ints, count: int) -> Floats:
    """Each label's share of the neighbours' labels. A tie goes to the label with the nearer neighbour."""
    rows, k = neighbours.shape
    tally, nudge = np.zeros((rows, count), np.float32), np.zeros((rows, count), np.float32)
    for rank in reversed(range(k)):
        tally[np.arange(rows), neighbours[:, rank]] += 1
        nudge[np.arange(rows), neighbours[:, rank]] = 0.1 * (1 - rank / k)
    return np.asarray((tally + nudge) / k)


def recall_curve(neighbours: Ints, truth: Ints, count: int) -> list[float]:
    """The share of rows that `votes` gets right at each K from 1, in one pass."""
    rows, k = neighbours.shape
    every, tally, leader, curve = np.arange(rows), np.zeros((rows, count)), neighbours[:, 0], []
    for rank, label in enumerate(neighbours.T):
        tally[every, label] += 1 + (tally[every, label] == 0) * 0.1 * (1 - rank / k)
        leader = np.where(tally[every, label] > tally[every, leader], label, leader)
        curve.append(float(np.mean(leader == truth)))
    return curve
