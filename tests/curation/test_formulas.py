import math

import pytest

from treadle_curation.science.bits import choosing
from treadle_curation.science.label import Choice, Sample, label


def samples(texts, approved=""):
    return [Sample(text, text in approved) for text in texts]


@pytest.mark.parametrize(
    ("offered", "taken", "bits"), [("a", "a", 0), ("abcd", "a", 2), ("aaab", "a", 0.415), ("abcdefgh", "c", 3)]
)
def test_choosing(offered, taken, bits):
    assert Choice.among(samples(offered), taken).selection_bits == pytest.approx(bits, abs=0.001)


def test_satisficing_counts_approved_siblings_and_their_copies():
    assert Choice.among(samples("abcd", approved="ab"), "a").satisficing_bits == 1
    assert Choice.among([Sample("b", True), *samples("abc")], "a").satisfactory == 3


def test_typed_text_is_one_more_option():
    assert Choice.among(samples("abc"), "typed", typed=True).selection_bits == 2
    assert Choice.among([], "typed", typed=True).selection_bits == 0


def test_more_cannot_be_accepted_than_was_offered():
    with pytest.raises(ValueError, match="3 of 2"):
        choosing(2, 3)


def test_bits_add_along_a_path():
    whole = label([Choice(4, 1, 2)] * 3, [], tokens=96)
    assert (whole.total_bits, whole.satisficing_bits, whole.magnification) == (6, 3, 64)
    assert (whole.pressure, whole.interval) == (1 / 16, 16)


def test_the_floor_is_on_the_whole_path_and_never_refunds_a_choice():
    assert label([Choice(4)], [5, -2], tokens=1).total_bits == 5
    assert label([Choice(4)], [1, -9], tokens=1).total_bits == 2


def test_nothing_and_too_much_are_both_representable():
    assert (label([], [], 0).pressure, label([], [], 5).interval, label([], [], 0).magnification) == (None, None, 1)
    assert label([], [5000], 10).magnification is None
    assert math.isfinite(label([], [1023.9], 10).magnification)
