"""Whole-word drafts, fixed hands and forbidden words, as pure rules."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.competitions.test_rules import pieces
from treadle.sdk.errors import Refused
from treadle_competitions.science import rules as sealed
from treadle_competitions.science.forbidden_words import forbidden_stems
from treadle_competitions.science.ledger import Declared, Opened, chained
from treadle_competitions.science.rules import Declaration, Line, Rules

RULES = Rules(budget=10, length=50, hard_cap=60)
WORDS = Declaration(4, 2, whole_words=True)
TOKENS = [" the", " The", "re", " in", "side", ",", ".", "”", " “", "-", "'s", " cat", "", "\n"]


@pytest.mark.parametrize(
    ("draft", "end"),
    [
        (" the| cat| sat| on| the| mat", 5),
        (" cat| was|p", 2),
        (" cat| in|side|,| and", 4),
        (" cat|-|like| “|hello|!", 6),
        (" cat| ba|the|d", None),
        ("|".join("x" * 20), 14),
    ],
)
def test_where_a_whole_word_draft_ends(draft, end):
    assert sealed.draft_end(RULES, sealed.declare(RULES, Line(), WORDS), pieces(draft)) == end


@given(st.lists(st.sampled_from(TOKENS), min_size=14, max_size=18), st.integers(1, 12))
def test_no_later_token_has_a_say_in_where_it_ends(tokens, length):
    rules, draft = replace(RULES, length=length), pieces("|".join(tokens))
    line = sealed.declare(rules, Line(), WORDS)
    end = sealed.draft_end(rules, line, draft)
    found = [sealed.draft_end(rules, line, draft[:seen]) for seen in range(1, len(draft) + 1)]
    assert found == [None] * (end - 1) + [end] * (len(draft) - end + 1)


def test_a_fixed_hand_is_the_only_draw_and_the_model_finishes_when_it_cannot_be_afforded():
    rules = replace(RULES, hand=WORDS)
    assert sealed.next_hand(rules, Line(spent=8)) == WORDS
    assert sealed.next_hand(rules, Line(spent=8.1)).finishing
    for other in replace(WORDS, drafts=1), replace(WORDS, may_pass=True), replace(WORDS, whole_words=False):
        with pytest.raises(Refused, match="fix the size of every hand"):
            sealed.declare(rules, Line(), other)


@pytest.mark.parametrize(
    ("before", "typed", "refused"),
    [
        ("", " GHOSTLY", "ghostly"),
        ("", " a ghóst", "ghost"),
        ("", " gh\u200bost", "ghost"),
        (" a gho", "st", "ghost"),
        ("", " haunting", "haunting"),
        ("", " warring", "warring"),
        ("", " warm", ""),
        ("", " the spectre and", ""),
        (" a ghost", " came", ""),
    ],
)
def test_a_themes_words_cannot_be_typed_in_any_form(before, typed, refused):
    rules = replace(RULES, forbidden=forbidden_stems("Ghosts, war and the haunted"))
    line = Line(pieces=tuple(pieces(before)))
    if refused:
        with pytest.raises(Refused, match=f"“{refused}” is too close"):
            sealed.write(rules, line, pieces(typed), 1)
    else:
        assert sealed.write(rules, line, pieces(typed), 1).text == before + typed


def test_records_without_the_new_rules_keep_the_hashes_that_the_first_release_gave_them():
    """The hashes were worked out from version 1's fields, without the code under test."""
    terms = {"entry": "e", "sealed": True, "commitment": "c", "model": "m", "revision": "r", "prompt": "p"}
    assert (
        chained("", Opened(**terms, rules=RULES)) == "c47ac804849270603a6ba0caa0d43752c810d4880f9e83c6e08bd65d90134fbb"
    )
    assert (
        chained("", Declared(move=1, draw=Declaration(4, 2), hold=2))
        == "932b7e37a972a6d6f99aa302f3af79ba0e1c7d67ece9fd678bd1ea0620df487f"
    )
