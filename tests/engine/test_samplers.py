"""Truncation, the repetition penalty, banned words and token healing."""

import math
import re

import numpy as np
import pytest
import torch
import transformers

from tests.engine import reference
from treadle.backends.engine.bans import Ban
from treadle.backends.engine.sampling import apply_sampler
from treadle.backends.engine.vocabulary import open_vocabulary
from treadle.sdk.errors import Refused
from treadle.sdk.language import Draw, Sampler, Score, Stop


def text_of(draft):
    return "".join(token.text for token in draft)


@pytest.mark.parametrize(("top_k", "top_p", "min_p"), [(5, 1, 0), (500, 0.6, 0), (500, 1, 0.1), (40, 0.95, 0.05)])
def test_the_samplers_agree_with_transformers(top_k, top_p, min_p):
    logits = (3 * np.random.default_rng(0).normal(size=500)).astype(np.float32)
    recent = [int(logits.argmax()), int(logits.argmin()), 7, 7]
    steps = [
        transformers.RepetitionPenaltyLogitsProcessor(1.3),
        transformers.TemperatureLogitsWarper(0.8),
        transformers.TopKLogitsWarper(top_k),
        transformers.TopPLogitsWarper(top_p),
        transformers.MinPLogitsWarper(min_p),
    ]
    expected = transformers.LogitsProcessorList(steps)(torch.tensor([recent]), torch.tensor(logits[None]))[0]
    sampler = Sampler(0.8, top_p, top_k=top_k, min_p=min_p, repetition_penalty=1.3, repetition_window=4)
    assert apply_sampler(logits, sampler, [*range(500), *recent], []) == pytest.approx(expected.numpy(), rel=1e-5)


def test_drawing_and_pricing_share_the_repetition_penalty(tiny):
    context, sampler = tiny.ids("Once"), Sampler(temperature=0, mask_end=True, repetition_penalty=100)
    ids = [token.id for token in tiny.draw(Draw(context, [b"a"], Stop(30), sampler))[0]]
    assert len(set(context + ids)) == len(context + ids)
    assert tiny.score(Score(context, ids, sampler))[0].bits == [0] * len(ids)


@pytest.mark.parametrize(
    ("word", "before", "banned"),
    [
        ("cat", "a CA", "Tt"),
        ("cat", "a sca", ""),
        ("cat", "a c", ""),
        (" Old man ", "the old ma", "Nn"),
        ("a", "one ", "Aa"),
        ("a", "one", ""),
    ],
)
def test_a_ban_stops_the_token_that_would_finish_the_word(tiny, word, before, banned):
    vocabulary = open_vocabulary(tiny.weights)
    assert vocabulary.decode(sorted(set(Ban([word], vocabulary).tokens_after(tiny.ids(before))))) == banned


@pytest.mark.parametrize(("word", "text"), [("café", "a CAFÉ"), ("寿司", "お寿司")])
def test_a_ban_sees_characters_that_take_several_tokens(tiny, word, text):
    *before, last = tiny.ids(text)
    banned = Ban([word], open_vocabulary(tiny.weights)).tokens_after(before)
    assert last in banned
    assert len(set(banned)) <= 2  # One for each letter case.


def test_each_token_under_a_ban_carries_the_probability_that_it_left(tiny):
    context, words = tiny.ids("one "), tuple("abcdefghijklm")
    chances = reference.log_probabilities(tiny.weights, context, [0])[0].exp()
    banned = tiny.ids("".join(words) + "".join(words).upper())
    drafts = tiny.draw(Draw(context, [bytes([i]) for i in range(99)], Stop(1), Sampler(mask_end=True), banned=words))
    assert not {draft[0].id for draft in drafts} & set(banned)
    assert drafts[0][0].ban_bits == pytest.approx(-math.log2(1 - chances[banned].sum()), abs=0.002)
    assert tiny.draw(Draw(context, [b"a"], Stop(1), Sampler(mask_end=True)))[0][0].ban_bits == 0


def test_an_endless_ban_or_an_impossible_prefix_is_refused(tiny):
    with pytest.raises(Refused, match="at most 200 words"):
        tiny.draw(Draw([70], [b"a"], Stop(1), banned=tuple(map(str, range(201)))))
    with pytest.raises(Refused, match="begins with 'xy'"):
        tiny.draw(Draw([70], [b"a"], Stop(1), prefix="xy"))


def test_a_real_model_cannot_spell_its_way_round_a_ban(smollm):
    context, seeds = smollm.ids("Paris, Paris, Paris, Paris,"), [bytes([i]) for i in range(8)]
    drafts = smollm.draw(Draw(context, seeds, Stop(6), Sampler(temperature=0.5), banned=("paris",)))
    assert not any(re.search(r"\bparis\b", text_of(draft), re.IGNORECASE) for draft in drafts)
    assert drafts[0][0].ban_bits > 0.5


@pytest.mark.parametrize(
    ("text", "healed"), [("She was extraordin", "extraordina(ry|rily|ire)"), ("Go to https:", "https://")]
)
def test_text_that_ends_inside_a_token_is_healed(smollm, text, healed):
    context = smollm.ids(text)
    healing = smollm.healing(context)
    drafts = smollm.draw(
        Draw(context[: -healing.tokens], [bytes([i]) for i in range(12)], Stop(3), prefix=healing.prefix)
    )
    texts = [text.removesuffix(healing.prefix) + text_of(draft) for draft in drafts]
    assert all(each.startswith(text) for each in texts)
    assert sum(bool(re.search(healed, each)) for each in texts) >= 10, texts
    chances = reference.log_probabilities(smollm.weights, context[: -healing.tokens], [0])[0].exp()
    vocabulary = open_vocabulary(smollm.weights)
    family = [token for token in range(len(chances)) if vocabulary.decode([token]).startswith(healing.prefix)]
    assert healing.bits == pytest.approx(-math.log2(chances[family].sum()), abs=0.03)


@pytest.mark.parametrize(
    "text", ["She opened the", "Once upon a time the", "It was a", "He said:", "The end.", "A", "My name is Ottoline"]
)
def test_a_whole_word_is_left_alone(smollm, text):
    assert smollm.healing(smollm.ids(text)) is None
