"""The soundness benchmark against figures worked out by hand."""

import math
from fractions import Fraction
from functools import cache

import pytest

from benchmarks import soundness


def test_typing_only_when_the_draw_is_bad_survives_five_tails():
    assert soundness.open_correcting() == Fraction(sum(math.comb(20, tails) for tails in range(6)), 2**20)


def test_redrawing_beats_a_label_and_not_the_sealed_rules():
    @cache
    def wins(coins, room):
        """The numbers of draws must multiply to at most `room`."""
        return sum(wins(coins - 1, room // draws) / 2**draws for draws in range(1, min(room, 60) + 1)) if coins else 1

    assert float(soundness.open_redrawing()) == pytest.approx(wins(20, 2**10))
    assert soundness.best_sealed([soundness.FREE_DRAW, soundness.REDRAW], typing=True) == Fraction(1, 2**10)
