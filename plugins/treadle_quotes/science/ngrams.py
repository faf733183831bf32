"""Classifying by n-grams: naive Bayes on words, pairs of words and runs of letters.

Features are hashed, so there is no vocabulary to fit. Saved versions depend on every detail of how they are made.
"""

import re
import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from treadle_quotes.science.texts import READ, folded

BUCKETS = 2**21
SMOOTHING = {"words": 0.5, "pairs": 0.3, "letters": 0.3}
WORD = re.compile(r"\w+(?:['’]\w+)?")
_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")

Grams = dict[str, csr_array]
"""For each kind of feature, which ones each text has."""


def grams_of(texts: Sequence[str]) -> Grams:
    plain = [folded(text[:READ]).replace("’", "'") for text in texts]
    return {
        "words": _marks(_hashed(WORD.findall(text)) for text in plain),
        "pairs": _marks(_hashed(_pairs(_TOKEN.findall(text))) for text in plain),
        "letters": _marks(chain.from_iterable(map(_runs, text.split())) for text in plain),
    }


def fit(kind: str, marks: csr_array, targets: csr_array) -> csr_array:
    """Fit naive Bayes, and return its weights as features by labels.

    Smoothing is in proportion to a label's size. So a weight is zero wherever a feature never occurs with a label, and
    the matrix stays sparse.
    """
    weights = csr_array((targets.T @ marks).T)
    sizes = weights.sum(0) + 1
    weights.data = np.log1p(weights.data / (SMOOTHING[kind] * sizes / sizes.mean())[weights.indices])
    if kind == "words":
        texts_with = np.bincount(marks.indices, minlength=BUCKETS)
        rarity = np.log((marks.shape[0] + 1) / (texts_with + 1)) / np.log(marks.shape[0] + 1)
        weights.data *= np.repeat(rarity, np.diff(weights.indptr))
    return weights.astype(np.float32)


def score(marks: csr_array, weights: csr_array) -> NDArray[np.float32]:
    """Score each text for each label. Features overlap, so evidence grows only with the square root of their number."""
    lengths = np.sqrt(np.diff(marks.indptr).clip(1))
    return np.asarray((marks @ weights).toarray() / lengths[:, None], np.float32)


def _pairs(tokens: list[str]) -> list[str]:
    return [*tokens, *map(" ".join, pairwise(tokens))]


@lru_cache(50_000)
def _runs(word: str) -> "array[int]":
    word = f" {word} "
    return array("i", _hashed(word[at : at + size] for size in (2, 3, 4, 5) for at in range(len(word) - size + 1)))


def _hashed(features: Iterable[str]) -> list[int]:
    return [zlib.crc32(feature.encode()) % BUCKETS for feature in features]


def _marks(rows: Iterable[Iterable[int]]) -> csr_array:
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.extend(set(row))
        ends.append(len(columns))
    return csr_array(
        (np.ones(len(columns), np.float32), np.asarray(columns), np.asarray(ends)), (len(ends) - 1, BUCKETS)
    )
