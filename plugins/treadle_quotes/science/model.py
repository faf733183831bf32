"""A classifier: several members each score every label, and a weighted sum of the scores gives the probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from treadle_quotes.science import embeddings, ngrams
from treadle_quotes.science.corpus import Corpus
from treadle_quotes.science.embeddings import Floats, Ints
from treadle_quotes.science.ngrams import Grams
from treadle_quotes.science.records import Method, Recipe

SIMILARITIES_AT_ONCE = 10_000_000

Scores = dict[str, Floats]
"""Each member's score for each text and label, and under "familiarity" one for each text."""


@dataclass(frozen=True)
class Members:
    corpus: Corpus
    rows: Ints
    """The rows that it learnt from, sorted by label."""
    k: int
    """K for the essay's method. It is 0 for the automatic method, which uses the fields below."""
    landmarks: Ints
    coefficients: Floats
    logistic: Floats
    wording: Grams

    @cached_property
    def prior(self) -> Floats:
        return np.log1p(np.bincount(self.corpus.truth[self.rows], minlength=len(self.corpus.labels)), dtype=np.float32)

    def score(self, vectors: Floats, similarities: Floats, sizes: Floats, marks: Grams) -> Scores:
        """`similarities` are to every row of the corpus."""
        known, labels, count = similarities.take(self.rows, 1), self.corpus.truth[self.rows], len(self.corpus.labels)
        if self.k:
            return {
                "votes": embeddings.votes(labels[embeddings.nearest(known, self.k)], count),
                "familiarity": known.max(1),
            }
        alike = embeddings.kernel(similarities.take(self.landmarks, 1), sizes, self.corpus.sizes[self.landmarks])
        ridge = alike @ self.coefficients
        return {
            "prior": np.broadcast_to(self.prior, ridge.shape),
            "ridge": ridge,
            "logistic": vectors @ self.logistic,
            "neighbours": embeddings.closest_two(known, labels, count),
            **{kind: ngrams.score(marks[kind], weights) for kind, weights in self.wording.items()},
            "familiarity": (known.max(1) + ridge.max(1)) / 2,
        }

    def score_texts(self, texts: list[str], vectors: Floats) -> Scores:
        return self._score_all(vectors, embeddings.sizes_of(texts), {} if self.k else ngrams.grams_of(texts))

    def score_rows(self, rows: Ints) -> Scores:
        marks = {kind: self.corpus.grams[kind][rows] for kind in self.wording}
        return self._score_all(self.corpus.vectors[rows], self.corpus.sizes[rows], marks)

    def _score_all(self, vectors: Floats, sizes: Floats, marks: Grams) -> Scores:
        return joined(
            [
                self.score(
                    vectors[chunk],
                    vectors[chunk] @ self.corpus.vectors.T,
                    sizes[chunk],
                    {kind: each[chunk] for kind, each in marks.items()},
                )
                for chunk in chunks(len(vectors), self.corpus)
            ]
        )


@dataclass(frozen=True)
class Model:
    method: Method
    recipe: Recipe
    members: Members

    @property
    def corpus(self) -> Corpus:
        return self.members.corpus


def fit(corpus: Corpus, rows: Ints, k: int = 0) -> Members:
    rows = rows[np.argsort(corpus.truth[rows], kind="stable")]
    if k:
        nothing = np.zeros((0, 0), np.float32)
        return Members(corpus, rows, k, rows[:0], nothing, nothing, {})
    places = corpus.truth[rows].astype(np.int32), np.arange(len(rows) + 1, dtype=np.int32)
    targets = csr_array((np.ones(len(rows), np.float32), *places), (len(rows), len(corpus.labels)))
    vectors = corpus.vectors[rows]
    landmarks, coefficients = embeddings.fit_ridge(vectors, corpus.sizes[rows], targets)
    logistic = embeddings.fit_logistic(vectors, corpus.truth[rows], len(corpus.labels))
    wording = {kind: ngrams.fit(kind, marks[rows], targets) for kind, marks in corpus.grams.items()}
    return Members(corpus, rows, 0, rows[landmarks], coefficients, logistic, wording)


def logits(scores: Scores, weights: dict[str, float]) -> Floats:
    return np.asarray(sum(weight * scores[member] for member, weight in weights.items()))


def probabilities(scores: Scores, weights: dict[str, float]) -> Floats:
    return np.asarray(softmax(logits(scores, weights), axis=1))


def joined(parts: list[Scores]) -> Scores:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def chunks(rows: int, corpus: Corpus) -> Iterator[slice]:
    step = max(1, SIMILARITIES_AT_ONCE // len(corpus.ids))
    return (slice(at, min(at + step, rows)) for at in range(0, rows, step))
