"""The dictionary's words as vectors. They are embedded once per model, in chunks that are kept on disk."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from treadle.sdk.language import Weights
from treadle_coiner.science import english
from treadle_coiner.science.decency import offends
from treadle_coiner.science.requests import Place, Progress

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
CHUNK = 2048


@dataclass(frozen=True)
class Atlas:
    words: list[str]
    vectors: Vectors

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def centre(self) -> Vectors:
        return np.asarray(self.vectors.mean(0))

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def of(self, words: Sequence[str]) -> Vectors:
        return self.vectors[[self._rows[word] for word in words]]

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        """Words and their cosines, nearest first."""
        cosines = self.vectors @ vector
        best = np.argpartition(-cosines, count)[:count]
        return {self.words[at]: float(cosines[at]) for at in best[np.argsort(-cosines[best])]}


_loaded: dict[tuple[Weights, int | None], Atlas] = {}


def open_atlas(place: Place, embed: Embed, count: int | None = None) -> Generator[Progress, None, Atlas]:
    """The `count` most familiar words, or all."""
    key = place.weights, count
    if key not in _loaded:
        listed = english.words()[:count]
        words, chunks = list[str](), []
        for start in range(0, len(listed), CHUNK):
            yield Progress(start / len(listed), f"Reading the dictionary: {start:,} of {len(listed):,} words")
            chunk = [word for word in listed[start : start + CHUNK] if not offends(word)]
            words += chunk
            chunks.append(_kept(place, embed, chunk))
        if len(_loaded) >= 3:
            del _loaded[next(iter(_loaded))]
        _loaded[key] = Atlas(words, np.concatenate(chunks))
    return _loaded[key]


def definitions(place: Place, embed: Embed) -> Vectors:
    """Those of some words picked at random."""
    return _kept(place, embed, english.shipped("glosses.xz"))


def _kept(place: Place, embed: Embed, texts: list[str]) -> Vectors:
    path = place.cache / f"{hashlib.sha256(repr((place.weights, texts)).encode()).hexdigest()[:24]}.npy"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):  # Two searches that start together embed each chunk once.
        if not path.exists():
            np.save(draft := path.with_suffix(".part.npy"), embed(texts).astype(np.float16))
            draft.replace(path)  # Whole or not at all, since the process may be killed.
    return np.asarray(np.load(path), np.float32)
