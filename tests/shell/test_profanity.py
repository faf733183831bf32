import pytest

from treadle.sdk.text import mask_parts, mask_profanity


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("What the fuck?", "What the f•••?"),
        ("SHIT happens", "S••• happens"),
        ("xXfuuuckerXx", "xXf•••••••••"),
        ("b1tch_99", "b••••_99"),
        ("ｆｕｃｋ and fück", "ｆ••• and f•••"),
        ("two asses", "two a••••"),
    ],
)
def test_profane_words_are_masked_at_the_same_length(text, masked):
    assert mask_profanity(text) == masked


def test_innocent_words_are_left_alone():
    text = "In Scunthorpe, 455 classes assess grapes, spices and cocktails with Dickens and a raccoon. 日本語 😀"
    assert mask_profanity(text) == text


def test_a_word_is_caught_across_parts():
    assert mask_parts(["oh sh", "", "it, no"]) == ["oh s•", "", "••, no"]
