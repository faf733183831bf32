"""An n-gram model over small integers, smoothed by Witten and Bell's rule. It serves letters and sounds alike."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
BITS = 10
"""A history is packed into one integer, with its latest symbol in the lowest bits."""
EDGE = 0
"""The symbol between words. A word starts with the history 0."""


class Ngrams:
    def __init__(self, text: Ints, order: int, caution: float = 1, by_variety: bool = False) -> None:
        """`text` is words that each end in `EDGE`. `caution` weighs shorter histories up.

        `by_variety` is Kneser and Ney's idea: a shorter history counts the longer ones that it ends, not its uses.
        """
        self.order, self._caution = order, caution
        self._symbols = int(text.max()) + 1
        grams = self.histories(text) << BITS | text
        self._tables: list[tuple[Ints, Ints]] = []
        for length in range(order, 0, -1):
            keys, counts = np.unique(_last(grams, length), return_counts=True)
            self._tables.insert(0, (keys, np.concatenate([[0], counts.cumsum()])))
            grams = keys if by_variety else grams

    def histories(self, text: Ints) -> Ints:
        """What precedes each symbol in its word."""
        histories, within = np.zeros_like(text), np.ones(len(text), bool)
        for back in range(1, self.order):
            earlier = np.roll(text, back)
            within &= earlier != EDGE
            histories |= earlier * within << BITS * (back - 1)
        return histories

    def after(self, histories: Ints, symbols: Ints) -> Ints:
        return _last(histories << BITS | symbols, self.order - 1)

    def bits(self, histories: Ints, symbols: Ints) -> NDArray[np.float64]:
        """The surprisal of each symbol after its history. The two are broadcast together."""
        chance = np.array(1 / self._symbols)
        for length, (keys, running) in enumerate(self._tables):
            context = _last(histories, length) << BITS
            first, last = keys.searchsorted(context), keys.searchsorted(context + (1 << BITS))
            at = keys.searchsorted(context | symbols).clip(max=len(keys) - 1)
            count = (running[at + 1] - running[at]) * (keys[at] == context | symbols)
            reserve = np.maximum(last - first, 1) * self._caution
            chance = (count + reserve * chance) / (running[last] - running[first] + reserve)
        return np.asarray(-np.log2(chance))


def _last(histories: Ints, length: int) -> Ints:
    return histories & ((1 << BITS * length) - 1)
