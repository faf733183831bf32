"""Familiar English words as vectors. Each mixes the word's own vector with that of its definition."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from treadle.sdk.language import Weights
from treadle_coiner.science import english
from treadle_coiner.science.decency import offends
from treadle_coiner.science.requests import Progress
from treadle_coiner.science.vector_cache import Embed, Vectors, cached_vectors, unit

DEFINITION_SHARE = 0.4
"""An encoder places a rare word partly by its spelling, which the definition corrects."""
MOST_LOADED = 3


@dataclass(frozen=True)
class Dictionary:
    words: list[str]
    vectors: Vectors
    """Unit vectors. What all words have in common is taken out."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def of(self, words: Sequence[str]) -> Vectors:
        return self.vectors[[self._rows[word] for word in words]]

    def only(self, words: list[str]) -> "Dictionary":
        return Dictionary(words, self.of(words))

    def lemma(self, word: str, context: Vectors) -> str:
        """The listed word that this one is a form of, or "". The context decides if "leaves" is "leaf" or "leave"."""
        forms = [form for form in (*english.bases(word), *sorted(english.irregular_forms(word))) if form in self]
        return forms[int((self.of(forms) @ context).argmax())] if forms else ""

    def nearest(self, vector: Vectors, count: int) -> list[str]:
        """Nearest first."""
        cosines = self.vectors @ vector
        best = np.argpartition(-cosines, count)[:count]
        return [self.words[at] for at in best[np.argsort(-cosines[best])]]


_loaded: dict[Weights, Dictionary] = {}


def open_dictionary(weights: Weights, cache: Path, embed: Embed) -> Generator[Progress, None, Dictionary]:
    if weights not in _loaded:
        entries = english.entries()
        lines = [f"{word}: {entry.definition}" for word, entry in entries.items()]
        vectors = yield from cached_vectors(weights, cache, partial(_embed_entries, embed), lines)
        if len(_loaded) >= MOST_LOADED:
            del _loaded[next(iter(_loaded))]
        whole = Dictionary(list(entries), unit(vectors - vectors.mean(0)))
        _loaded[weights] = whole.only([word for word in entries if not offends(word)])
    return _loaded[weights]


def _embed_entries(embed: Embed, lines: Sequence[str]) -> Vectors:
    words, definitions = zip(*(line.split(": ", 1) for line in lines), strict=True)
    return (1 - DEFINITION_SHARE) * embed(words) + DEFINITION_SHARE * embed(definitions)
