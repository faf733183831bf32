"""How English a spelling looks."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from treadle_coiner.science import english
from treadle_coiner.science.ngrams import EDGE, Ints, Ngrams


def _letters(words: Sequence[str]) -> Ints:
    """a to z are 1 to 26, and the backquote before them in ASCII is the edge."""
    return np.frombuffer("".join(f"{word}`" for word in words).encode(), np.uint8).astype(np.int64) - ord("`")


@cache
def _model() -> Ngrams:
    return Ngrams(_letters(english.words()), order=4)


def letter_bits(words: Sequence[str]) -> tuple[NDArray[np.float64], Ints]:
    """The surprisal of every letter and of each word's end, in one array, and where each word starts in it."""
    text = _letters(words)
    return _model().bits(_model().histories(text), text), np.flatnonzero(np.roll(text, 1) == EDGE)


def oddness(words: Sequence[str]) -> NDArray[np.float64]:
    """The bits of each spelling, with its most surprising letter counted twice: one bad joint spoils a word."""
    if not words:
        return np.zeros(0)
    bits, starts = letter_bits(words)
    return np.asarray(np.add.reduceat(bits, starts) + np.maximum.reduceat(bits, starts))
