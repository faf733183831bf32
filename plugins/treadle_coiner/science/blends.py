"""Blending two words as people do: every cut is ranked by a log-linear model fitted to real blends."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from treadle_coiner.science import english
from treadle_coiner.science.pronunciation import letter_sounds, shared_opening
from treadle_coiner.science.recall import recall
from treadle_coiner.science.requests import Piece
from treadle_coiner.science.spelling import letter_bits

VOWELS = "aeiouy"
_SUFFIXES = {"ation", "tion", "ion", "ment", "ity", "ness", "ing", "er", "or", "ous", "ive", "al", "ic", "ance", "ence"}
Features = dict[str, float]


@dataclass(frozen=True)
class Span:
    """Some letters at the start or the end of a word, and how they sound in it."""

    letters: str
    sounds: tuple[str, ...]
    """Phonemes, without their stress."""
    vowels: tuple[str, ...]
    stressed: bool
    """Whether they hold the word's main stress."""


@dataclass(frozen=True)
class Blend:
    word: str
    first: str
    second: str
    opening: int
    """How many of its letters are the start of `first`."""
    closing: int
    """How many are the end of `second`. Letters that the words share count for both."""

    @property
    def overlap(self) -> int:
        return self.opening + self.closing - len(self.word)

    @property
    def head(self) -> Span:
        return splits(self.first)[self.opening][0]

    @property
    def tail(self) -> Span:
        return splits(self.second)[-1 - self.closing][1]

    @property
    def replaced(self) -> Span:
        """The letters of the second word that the head stands in for."""
        return splits(self.second)[-1 - self.closing + self.overlap][0]

    @property
    def extra_syllables(self) -> int:
        """How many more it has than the second word."""
        return len(self.head.vowels) - len(self.replaced.vowels)

    @property
    def pieces(self) -> tuple[Piece, Piece]:
        return Piece(self.head.letters, self.first), Piece(self.tail.letters, self.second)


@lru_cache(maxsize=2048)
def splits(word: str) -> list[tuple[Span, Span]]:
    """The word's start and end at each cut, from before its first letter to after its last."""
    by_letter = [[] if each == "-" else each.split("+") for each in letter_sounds(word)]
    sounds = [sound for each in by_letter for sound in each]

    def span(letters: str, own: list[str]) -> Span:
        vowels = tuple(sound[:-1] for sound in own if sound[-1].isdigit())
        return Span(letters, tuple(sound.rstrip("012") for sound in own), vowels, "1" in "".join(own))

    places = accumulate(map(len, by_letter), initial=0)
    return [(span(word[:cut], sounds[:at]), span(word[cut:], sounds[at:])) for cut, at in enumerate(places)]


def every_blend(first: str, second: str, least_opening: int = 1, least_closing: int = 1) -> list[Blend]:
    """Each spelling that starts as `first` and ends as `second`, once."""
    heads = [first[:cut] for cut in range(1, len(first) + 1)]
    spellings = dict.fromkeys(head + second[cut:] for head in heads for cut in range(len(second)))
    return [
        Blend(word, first, second, opening, closing)
        for word in spellings
        if word not in (first, second)
        and (opening := shared_opening(word, first)) >= least_opening
        and (closing := shared_opening(word[::-1], second[::-1])) >= least_closing
    ]


def features(blends: Sequence[Blend]) -> list[Features]:
    bits, starts = letter_bits([blend.word for blend in blends])
    rows = (bits[start : start + len(blend.word) + 1].tolist() for blend, start in zip(blends, starts, strict=True))
    return [_shape(each) | _sound(each) | _spelling(each, row) for each, row in zip(blends, rows, strict=True)]


def _shape(blend: Blend) -> Features:
    """How much of each word is kept, and how much they share."""
    front, back = blend.opening / len(blend.first), blend.closing / len(blend.second)
    longer, shared = len(blend.word) - len(blend.second), blend.word[len(blend.word) - blend.closing : blend.opening]
    return {
        "first kept": front,
        "second kept": back,
        "least kept": min(front, back),
        "first whole": front == 1,
        "second whole": back == 1,
        "both whole": front == back == 1,
        "end to end": front == back == 1 and not shared,
        "head of one letter": blend.opening == 1,
        "head letters up to 4": min(blend.opening, 4) / 2,
        "head letters past 6": max(blend.opening - 6, 0) / 2,
        "tail letters up to 4": min(blend.closing, 4) / 2,
        "one letter shared": len(shared) >= 1,
        "two letters shared": len(shared) >= 2,
        "three letters shared": len(shared) >= 3,
        "vowel shared": any(letter in VOWELS for letter in shared),
        "letters longer than second": max(longer, 0) / 3,
        "letters shorter than second": max(-longer, 0) / 3,
        "as long as second": longer == 0,
        "letters shorter than first": max(len(blend.first) - len(blend.word), 0) / 3,
        "tail recalls second": recall(blend.tail.letters, blend.second, at_end=True) ** 0.5 if blend.closing > 2 else 0,
        "tail is a bare suffix": blend.tail.letters in _SUFFIXES,
        "head is a word": front < 1 and blend.opening > 2 and blend.head.letters in english.familiar(),
        "tail is a word": back < 1 and blend.closing > 2 and blend.tail.letters in english.familiar(),
    }


def _sound(blend: Blend) -> Features:
    """Rhythm, stress, and where the cut falls in each word's syllables."""
    head, dropped = splits(blend.first)[blend.opening]
    replaced, rest = splits(blend.second)[-1 - blend.closing + blend.overlap]
    lost, tail = splits(blend.second)[-1 - blend.closing]
    extra = blend.extra_syllables
    ends_open = bool(head.vowels) and head.sounds[-1] == head.vowels[-1]
    starts_open = bool(rest.vowels) and rest.sounds[0] == rest.vowels[0]
    return {
        "rhythm of second": extra == 0,
        "one syllable more": extra == 1,
        "syllables past one more": max(extra - 1, 0),
        "syllables fewer": max(-extra, 0),
        "syllables of first": len(dropped.vowels) == len(rest.vowels),
        "head has no vowel": not head.vowels,
        "head syllables past 2": max(len(head.vowels) - 2, 0),
        "tail has no vowel": not tail.vowels,
        "head keeps stress": head.stressed,
        "tail keeps stress": tail.stressed,
        "two vowels meet": ends_open and starts_open,
        "two consonants meet": not ends_open and not starts_open,
        "consonant then vowel": not ends_open and starts_open,
        "head ends before a vowel": bool(dropped.vowels) and dropped.sounds[0] == dropped.vowels[0],
        "tail starts at a vowel": bool(tail.vowels) and tail.sounds[0] == tail.vowels[0],
        "tail starts before a vowel": bool(tail.vowels) and tail.sounds[1:2] == tail.vowels[:1],
        "only an onset is lost": bool(lost.letters) and not lost.vowels,
        "only a silent letter is dropped": bool(dropped.letters) and not dropped.sounds,
        "same last sound": bool(head.sounds) and head.sounds[-1:] == replaced.sounds[-1:],
        "same next sound": bool(rest.sounds) and dropped.sounds[:1] == rest.sounds[:1],
        "same last vowel": bool(head.vowels) and head.vowels[-1:] == replaced.vowels[-1:],
        "same next vowel": bool(rest.vowels) and dropped.vowels[:1] == rest.vowels[:1],
        "sound said twice": bool(head.sounds) and head.sounds[-1:] == rest.sounds[:1],
        "replaces like letters": len(set(head.letters) & set(replaced.letters)) / 2,
        "replaces a like ending": (head.letters[-1] in VOWELS) == (replaced.letters[-1:] in VOWELS),
    }


def _spelling(blend: Blend, bits: list[float]) -> Features:
    joint = bits[blend.opening : blend.opening + 3]
    return {
        "bits": sum(bits) / 10,
        "bits a letter": sum(bits) / len(bits),
        "bits at the joint": sum(joint) / 5,
        "worst letter at the joint": max(joint) / 5,
    }


@cache
def _weights() -> Features:
    return dict(json.loads((files("treadle_coiner") / "data" / "blend_weights.json").read_bytes())["weights"])


def scores(blends: Sequence[Blend]) -> NDArray[np.float64]:
    """Among blends of the same two words, the log-odds that people would make each."""
    if not blends:
        return np.zeros(0)
    rows = features(blends)
    return np.asarray(np.array([list(row.values()) for row in rows], float) @ [_weights()[name] for name in rows[0]])


def ranked_blends(first: str, second: str) -> list[Blend]:
    """Best first."""
    blends = every_blend(first, second)
    return [blends[at] for at in np.argsort(-scores(blends), kind="stable")]
