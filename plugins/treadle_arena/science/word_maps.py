"""How much each word of a reply surprised a likelihood judge."""

from collections.abc import Sequence
from dataclasses import dataclass

from treadle.sdk.language import Piece, Scores

IMPOSSIBLE_BITS = 1000
"""Stands for a token that the sampler would never choose."""
TELLING_WORDS = 3
LEAST_TELLING_BITS = 1


@dataclass(frozen=True)
class Word:
    text: str
    """With the space before it."""
    excess: float
    """Its bits above those that the judge expected there. Below zero, it was more predictable than usual."""
    instead: str
    """The judge's likeliest first token at this place, if that differs from the word's."""


def words_of(pieces: Sequence[Piece], scores: Scores) -> list[Word]:
    """Join a reply's tokens into words. `scores` needs the moments and one alternative."""
    words: list[Word] = []
    for piece, bits, expected, [best] in zip(pieces, scores.bits, scores.entropy, scores.alternatives, strict=True):
        excess = min(bits, IMPOSSIBLE_BITS) - expected
        if words and not piece.text[:1].isspace():
            last = words.pop()
            words.append(Word(last.text + piece.text, last.excess + excess, last.instead))
        else:
            words.append(Word(piece.text, excess, "" if best.id == piece.id else best.text.strip()))
    return words


def telling_words(words: Sequence[Word], too_surprising: bool) -> list[str]:
    """The words that did most to make a reply too surprising, or too predictable."""
    sign = 1 if too_surprising else -1
    ranked = sorted(words, key=lambda word: -sign * word.excess)[:TELLING_WORDS]
    return [word.text.strip() for word in ranked if sign * word.excess >= LEAST_TELLING_BITS and word.text.strip()]
