"""Drift: steering a dull opening towards a theme, without typing the theme's own words."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from treadle.sdk.language import Weights, embed

HOTTEST_COSINE = 0.5
"""About the closest that a short story comes to a list of a theme's words, by all-MiniLM-L6-v2."""
_LITTLE_WORDS = {"a", "an", "and", "at", "for", "in", "into", "of", "on", "or", "the", "to", "with"}


@dataclass(frozen=True)
class Theme:
    title: str
    words: tuple[str, ...] = ()
    """Its near relatives. They help to measure warmth, and cannot be typed either."""

    @property
    def text(self) -> str:
        """What a story is compared with."""
        return ", ".join([self.title, *self.words])


@dataclass(frozen=True)
class Puzzle:
    opening: str
    theme: Theme


@cache
def deck() -> tuple[Puzzle, ...]:
    lines = (files(__package__) / "drift_deck.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return tuple(Puzzle(row["opening"], Theme(row["theme"], tuple(row["words"].split(", ")))) for row in rows)


def forbidden_stems(text: str) -> tuple[str, ...]:
    """The stems of a theme's words, for `Rules.forbidden`."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    words = set(re.findall(r"[^\W\d_]+", plain)) - _LITTLE_WORDS
    return tuple(sorted({_stem(word) for word in words}))


def _stem(word: str) -> str:
    """Drops one common ending, if enough of the word is left to recognise it."""
    for ending, least in (("ing", 4), ("ies", 4), ("ed", 4), ("es", 5), ("s", 3), ("e", 5), ("y", 5)):
        if word.endswith(ending) and not word.endswith("ss") and len(word) - len(ending) >= least:
            return word.removesuffix(ending)
    return word


def degrees(cosine: float) -> int:
    """Warmth as players see it, from 0 to 100."""
    return round(100 * min(1.0, max(0.0, cosine / HOTTEST_COSINE)))


def closest(encoder: Weights, target: str, texts: Sequence[str]) -> int:
    """The index of the text that is nearest in meaning to `target`."""
    vectors = embed(encoder, [target, *texts])
    return int((vectors[1:] @ vectors[0]).argmax())


def best_card(encoder: Weights, theme: str, written: str, cards: Sequence[str]) -> int:
    """How a bot picks: the card that leaves the text warmest."""
    return closest(encoder, theme, [written + card for card in cards])
