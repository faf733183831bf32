"""Quotes with their vectors, and how they are split."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treadle_quotes.science.embeddings import SEED, Floats, Ints, sizes_of
from treadle_quotes.science.ngrams import Grams, grams_of
from treadle_quotes.science.texts import READ, folded

PARTS = 10
HELD_OUT = (4, 9)
"""The parts that are kept for testing, and play no part in choosing a recipe."""
MAPPED = 4000


@dataclass(frozen=True)
class Corpus:
    ids: Ints
    texts: list[str]
    labels: list[str]
    """The different labels, sorted."""
    truth: Ints
    """Each row's place in `labels`, or -1."""
    vectors: Floats

    @cached_property
    def grams(self) -> Grams:
        return grams_of(self.texts)

    @cached_property
    def sizes(self) -> Floats:
        return sizes_of(self.texts)

    @cached_property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.truth >= 0)

    @cached_property
    def parts(self) -> Ints:
        """Each labelled row's part, or -1. Labels are spread evenly, and copies of a text share a part."""
        copies: dict[str, list[int]] = {}
        for row in self.labelled.tolist():
            copies.setdefault(folded(self.texts[row]), []).append(row)
        parts = np.full(len(self.ids), -1)
        dealt = sorted(copies, key=lambda text: (self.truth[copies[text][0]], zlib.crc32(text.encode()), text))
        for turn, text in enumerate(dealt):
            parts[copies[text]] = turn % PARTS
        return parts

    @property
    def mapped(self) -> Ints:
        return sample(np.arange(len(self.ids)), MAPPED)

    def split(self, parts: Sequence[int]) -> tuple[Ints, Ints]:
        """The labelled rows outside these parts, and those in them."""
        inside = np.isin(self.parts[self.labelled], parts)
        return self.labelled[~inside], self.labelled[inside]

    def only(self, rows: Ints) -> "Corpus":
        texts = [self.texts[row] for row in rows]
        return replace(self, ids=self.ids[rows], texts=texts, truth=self.truth[rows], vectors=self.vectors[rows])


def corpus_of(quotes: Sequence[tuple[int, str, str]], vectors: Floats) -> Corpus:
    """Build a corpus from each quote's id, text and label, in the order of the ids."""
    labels = sorted({label for _, _, label in quotes} - {""})
    index = {label: at for at, label in enumerate(labels)}
    return Corpus(
        ids=np.array([quote for quote, _, _ in quotes], np.int64),
        texts=[text[:READ] for _, text, _ in quotes],
        labels=labels,
        truth=np.array([index.get(label, -1) for _, _, label in quotes], np.int64),
        vectors=vectors,
    )


def unit(vectors: np.ndarray) -> Floats:
    """Scale vectors to length 1. Storage in 16 bits changes their lengths, which matters as GPT-2's are very alike."""
    wide = vectors.astype(np.float32)
    wide /= np.sqrt(np.einsum("ij,ij->i", wide, wide)).clip(1e-12)[:, None]
    return wide


def sample(rows: Ints, most: int) -> Ints:
    return np.sort(np.random.default_rng(SEED).permutation(rows)[:most])
