"""Autocomplete: the tokens that a model expects next, and the words that they begin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from treadle.sdk.language import Alternative, LanguageModel, Peek, Sampler

PLAIN = Sampler()
WORDS = 8
LONGEST_WORD = 5
"""The most tokens added to finish a word."""

_LAST_WORD = re.compile(r" ?\w{0,40}\Z")


@dataclass(frozen=True)
class Suggestion:
    text: str
    bits: float
    replaces: str
    """The end of the typed text, which it takes the place of."""
    ids: tuple[int, ...]


def is_text(model: LanguageModel, token: int, text: str) -> bool:
    """Whether a token can be typed: special tokens and parts of characters cannot."""
    return bool(text) and "\ufffd" not in text and not (text[0] in "<[" and model.ids(text) != [token])


def next_tokens(model: LanguageModel, request: Peek) -> list[list[Alternative]]:
    return [[each for each in found if is_text(model, each.id, each.text)] for found in model.peek(request)]


def suggest(
    model: LanguageModel,
    context: list[int],
    typed: str,
    most: int,
    words: bool = False,
    sampler: Sampler = PLAIN,
    word_ended: bool = False,
) -> list[Suggestion]:
    """The likeliest tokens that complete the last word of `typed`, or else that follow it.

    With `words`, the likeliest whole words come too. With `word_ended`, the last word is taken as it stands.
    """
    begun = "" if word_ended else (_LAST_WORD.search(typed[-41:]) or [""])[0]
    for replaces in dict.fromkeys([begun, ""]):
        before = context + (model.ids(kept) if (kept := typed.removesuffix(replaces)) else [])
        [found] = next_tokens(model, Peek(before, top=most * 2, prefix=replaces.strip(), sampler=sampler))
        found = [each for each in found if each.text.casefold().startswith(replaces.casefold())][:most]
        if found:
            break
    suggestions = [Suggestion(each.text, each.bits, replaces, (each.id,)) for each in found]
    if words:
        suggestions += _words(model, before, found[:WORDS], replaces)
    return sorted(suggestions, key=lambda suggestion: suggestion.bits)


def _words(model: LanguageModel, context: list[int], tokens: Sequence[Alternative], replaces: str) -> list[Suggestion]:
    """Follows each token for as long as the likeliest next one goes on with the same word."""
    growing = [([each.id], each.text, each.bits) for each in tokens if each.text[-1].isalpha()]
    words: dict[int, Suggestion] = {}
    for _ in range(LONGEST_WORD):
        if not growing:
            break
        following = model.peek(Peek(context, [ids for ids, _, _ in growing], top=1))
        growing = [
            ([*ids, best.id], text + best.text, bits + best.bits)
            for (ids, text, bits), found in zip(growing, following, strict=True)
            for best in found
            if best.text.isalpha()
        ]
        words |= {ids[0]: Suggestion(text, bits, replaces, tuple(ids)) for ids, text, bits in growing}
    return list(words.values())
