"""Banned words: which tokens would complete one.

A word can be spelled with many sequences of tokens, so the ban looks at text. It stops the token that would finish
the word, and allows the tokens before it, which may begin other words.
"""

import re
import unicodedata
from collections.abc import Sequence

from treadle.backends.engine.vocabulary import LONGEST_CHARACTER, Vocabulary
from treadle.errors import Refused
from treadle.text import BROKEN

MOST_WORDS = 200
LONGEST_WORD = 100


class Ban:
    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        self._words = {word: _pattern(word) for word in (each.strip().casefold() for each in words) if word}
        self._longest = max(map(len, self._words), default=0)
        if len(self._words) > MOST_WORDS or self._longest > LONGEST_WORD:
            raise Refused(f"Ban at most {MOST_WORDS} words or phrases, of at most {LONGEST_WORD} characters each.")
        self._vocabulary = vocabulary
        self._holding = {
            word: [token for token in vocabulary.containing(word) if pattern.search(vocabulary.folded_texts[token])]
            for word, pattern in self._words.items()
        }
        """For each word, the tokens that hold all of it."""

    def tokens_after(self, history: Sequence[int]) -> list[int]:
        vocabulary, recent = self._vocabulary, list(history[-LONGEST_CHARACTER * (self._longest + 1) :])
        text = vocabulary.decode(recent).casefold()
        whole = text.rstrip(BROKEN)
        # After part of a character, only decoding shows what the next token makes of it.
        finishing = vocabulary.beginning_with(BROKEN) if whole != text else []
        finished = {token: vocabulary.decode([*recent, token]).casefold() for token in finishing}
        banned = []
        for word, pattern in self._words.items():
            candidates = list(self._holding[word])
            for cut in range(1, len(word)):
                if text.endswith(word[:cut]):
                    candidates += vocabulary.beginning_with(word[cut:], ignore_case=True)
            start = max(0, len(text) - len(word) + 1)
            banned += [each for each in candidates if pattern.search(text + vocabulary.folded_texts[each], start)]
            start = max(0, len(whole) - len(word) + 1)
            banned += [token for token, after in finished.items() if pattern.search(after, start)]
        return banned


def _pattern(word: str) -> re.Pattern[str]:
    """Matches `word` where no letter or digit joins it. Chinese and Japanese words need no such boundary."""
    first, last = (each.isalnum() and unicodedata.east_asian_width(each) != "W" for each in (word[0], word[-1]))
    return re.compile(r"(?<![^\W_])" * first + re.escape(word) + r"(?![^\W_])" * last)
