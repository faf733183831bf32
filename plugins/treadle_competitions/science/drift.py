"""Drift: steering a dull opening towards a theme, without typing the theme's own words."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from treadle.sdk.language import Weights, embed

HOTTEST_COSINE = 0.5
"""About the closest that a short story comes to a list of a theme's words, by all-MiniLM-L6-v2."""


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


def degrees(cosine: float) -> int:
    """Warmth as players see it, from 0 to 100."""
    return round(100 * min(1.0, max(0.0, cosine / HOTTEST_COSINE)))


def warmth(encoder: Weights, theme: str, text: str) -> int:
    target, vector = embed(encoder, [theme, text])
    return degrees(float(vector @ target))


def closest(encoder: Weights, target: str, texts: Sequence[str]) -> int:
    """The index of the text that is nearest in meaning to `target`."""
    vectors = embed(encoder, [target, *texts])
    return int((vectors[1:] @ vectors[0]).argmax())


def best_card(encoder: Weights, theme: str, written: str, cards: Sequence[str]) -> int:
    """How a bot picks: the card that leaves the text warmest."""
    return closest(encoder, theme, [written + card for card in cards])
