"""The candidates of one search: scoring them, and choosing a varied few."""

from collections.abc import Mapping

import numpy as np

from treadle_coiner.science import english
from treadle_coiner.science.dictionary import Atlas, Embed, Vectors
from treadle_coiner.science.requests import Candidate, Controls, Piece
from treadle_coiner.science.rules import Rules, likeness
from treadle_coiner.science.spelling import oddness

EASY_BITS = 34
"""Up to this `oddness`, a spelling costs nothing."""
GLUE = 0.08
"""The price of being two words end to end, in the pool's `unit`."""
MISSPELT = 0.85
"""At this likeness to a word that means much the same, a spelling reads as a slip."""
LOOKED_AT = 300


class Pool:
    def __init__(self, embed: Embed, atlas: Atlas, target: Vectors, controls: Controls, rules: Rules) -> None:
        self.embed, self.atlas, self.target, self.controls, self.rules = embed, atlas, target, controls, rules
        self.candidates: dict[str, Candidate] = {}
        self.vectors: dict[str, Vectors] = {}
        cosines = atlas.vectors @ target
        # Spaces differ in how widely their cosines range, so prices are in this unit.
        self.unit = float(cosines.max() - cosines.mean())
        self._slips: dict[str, bool] = {}

    def prices(self, words: list[str]) -> np.ndarray:
        """What each spelling costs in fit."""
        steepness = 0.0012 * (1 - self.controls.strangeness) ** 1.5 + 0.00003
        glued = np.array([english.is_glued(word) for word in words], float)
        bits = oddness(words)
        unsayable = 0.1 * (bits - 41 - 20 * self.controls.strangeness).clip(0)
        return np.asarray(self.unit * (steepness * (bits - EASY_BITS).clip(0) ** 2 + unsayable + GLUE * glued))

    def score(self, proposals: Mapping[str, tuple[Piece, ...]]) -> list[Candidate]:
        """Add spellings that the rules allow, each embedded as it is written."""
        if not (words := list(proposals)):
            return []
        vectors = self.embed(words)
        fits = vectors @ self.target
        scored = [
            Candidate(word, proposals[word], float(fit), float(merit))
            for word, fit, merit in zip(words, fits, fits - self.prices(words), strict=True)
        ]
        self.vectors.update(zip(words, vectors, strict=True))
        self.candidates.update(zip(words, scored, strict=True))
        return scored

    def leaders(self, count: int) -> list[Candidate]:
        """The best that differ from each other. Alike ones only fill places that would stay empty."""
        allowed = (each for each in self.candidates.values() if not self.rules.bans(each.word))
        ranked = sorted(allowed, key=lambda each: -each.merit)[:LOOKED_AT]
        chosen: list[Candidate] = []
        for differs in (_unrelated, _respelt):
            for each in ranked:
                if len(chosen) < count and all(differs(each, other) for other in chosen) and not self._slip(each.word):
                    chosen.append(each)
        return sorted(chosen, key=lambda each: -each.merit)

    def _slip(self, word: str) -> bool:
        if word not in self._slips:
            alike = self.atlas.nearest(self.vectors[word], 12)
            self._slips[word] = english.is_misspelt(word) or any(
                real.startswith(word) or likeness(word, real) >= MISSPELT for real in alike
            )
        return self._slips[word]


def _respelt(first: Candidate, second: Candidate) -> bool:
    return likeness(first.word, second.word) < 0.7


def _unrelated(first: Candidate, second: Candidate) -> bool:
    ours, theirs = ({(piece.source or piece.text)[:4] for piece in each.pieces} for each in (first, second))
    return ours.isdisjoint(theirs) and first.word[:4] != second.word[:4] and _respelt(first, second)
