"""Pronouncing any spelling: an n-gram model of letter-sound pairs, learnt from the CMU Pronouncing Dictionary."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import takewhile

import numpy as np

from treadle_coiner.science.english import shipped
from treadle_coiner.science.ngrams import EDGE, Ngrams
from treadle_coiner.science.requests import Piece

BEAM = 40
NO = 1e3
"""The price in bits of a word with no main stress, or with two."""
LATE = 3
"""The price of a secondary stress after the main one. Compounds teach that pattern, and it seldom suits an ending."""
STRAY, STRAY_BEFORE_ENDING = 8, 2
"""The price of sounding a letter otherwise than in the word that it was cut from. An ending often moves the stress."""

_PAIRS = """AA ɑ AE æ AH ʌ AH0 ə AO ɔ AW aʊ AY aɪ EH ɛ ER ɝ ER0 ɚ EY eɪ IH ɪ IY i OW oʊ OY ɔɪ UH ʊ UW u
CH tʃ DH ð G ɡ HH h JH dʒ NG ŋ R ɹ SH ʃ TH θ Y j ZH ʒ"""
_IPA = dict(re.findall(r"(\S+) (\S+)", _PAIRS))
_ONSET = re.compile(
    r"(?:S [PTK] R|S P L|S K [WY]|[PBTDKGF] R|[TS]H R|[PBKGFS] L|[TDKGS] W|[PBKFMV] Y|S [PTKMN]|\b(?!NG)\w+)$"
)
_STRESS = {"0": "", "1": "ˈ", "2": "ˌ"}


class Pronouncer:
    """Reads from right to left, since a word's ending decides its stress."""

    def __init__(self, entries: Sequence[str]) -> None:
        """Each entry is a word, then the sounds of each of its letters, as in data/sounds.xz."""
        self._known = dict(entry.split(" ", 1) for entry in entries)
        symbols: dict[tuple[str, str], int] = {("`", "-"): EDGE}
        letters, sounds = "`" + "`".join(self._known), ("- " + " - ".join(self._known.values())).split()
        text = [symbols.setdefault(pair, len(symbols)) for pair in zip(letters, sounds, strict=True)]
        self._model = Ngrams(np.array(text[::-1]), order=6, caution=3, by_variety=True)
        self._letters = np.array([letter for letter, _ in symbols])
        self._sounds = [sound for _, sound in symbols]
        self._stressed = np.array(["1" in sound for sound in self._sounds])
        self._secondary = np.array(["2" in sound for sound in self._sounds])
        self._unranked = np.array([sound.replace("2", "1") for sound in self._sounds])

    def phonemes(self, word: str, head: str = "", tail: str = "") -> list[str]:
        """ARPAbet, for a word of the letters a to z. It may begin as the word `head` does, and end as `tail` does."""
        recalled, stray = self._recalled(word, head, tail), STRAY if tail else STRAY_BEFORE_ENDING
        return re.findall(r"\w+", self._known.get(word) or self._guess(word, recalled, stray))

    def by_letter(self, word: str) -> list[str]:
        """The sounds of each letter, such as "K+S" for an x, or "-" for a silent one."""
        return (self._known.get(word) or self._guess(word, [""] * len(word), 0)).split()[-len(word) :]

    def _recalled(self, word: str, head: str, tail: str) -> list[str]:
        """For each letter, its sound in the word that it came from, if that is known. Both stresses count as one."""
        front, back = (self._known.get(source, "").replace("2", "1").split() for source in (head, tail))
        back = back[len(back) - shared_opening(word[::-1], tail[::-1]) :]
        front = front[: min(shared_opening(word, head), len(word) - len(back))]
        return front + [""] * (len(word) - len(front) - len(back)) + back

    def _guess(self, word: str, recalled: list[str], stray: float) -> str:
        histories, stresses, bits = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(1)
        paths: list[list[int]] = [[]]
        for letter, known in zip(f"`{word}"[::-1], ["", *recalled][::-1], strict=True):
            options = np.flatnonzero(self._letters == letter)
            counts = stresses[:, None] + self._stressed[options]
            wrong = counts != 1 if letter == "`" else counts > 1
            totals = bits[:, None] + self._model.bits(histories[:, None], options) + NO * wrong
            if known:
                totals += stray * (self._unranked[options] != known)
            else:
                totals += LATE * (self._secondary[options] & (counts == 0))
            rows, columns = np.unravel_index(totals.argsort(axis=None)[:BEAM], totals.shape)
            histories = self._model.after(histories[rows], options[columns])
            stresses, bits = counts[rows, columns], totals[rows, columns]
            paths = [[options[column], *paths[row]] for row, column in zip(rows, columns, strict=True)]
        return " ".join(self._sounds[symbol] for symbol in paths[0])


def shared_opening(first: str, second: str) -> int:
    """How many letters the two open with."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def transcribe(phonemes: Sequence[str]) -> str:
    """IPA. A stress mark goes before as many consonants as can open a syllable."""
    written, waiting = "", list[str]()
    for phoneme in phonemes:
        if phoneme[-1] not in _STRESS:
            waiting.append(phoneme)
            continue
        onset = _ONSET.search(" ".join(waiting))
        cut = len(waiting) - len(onset[0].split() if onset else []) if written else 0
        vowel = _IPA.get(phoneme) or _IPA[phoneme[:-1]]
        written += _consonants(waiting[:cut]) + _STRESS[phoneme[-1]] + _consonants(waiting[cut:]) + vowel
        waiting = []
    return written + _consonants(waiting)


def _consonants(phonemes: list[str]) -> str:
    return "".join(_IPA.get(phoneme, phoneme.lower()) for phoneme in phonemes)


@cache
def _pronouncer() -> Pronouncer:
    return Pronouncer(shipped("sounds.xz"))


@lru_cache(maxsize=8192)
def letter_sounds(word: str) -> list[str]:
    return _pronouncer().by_letter(word)


def ipa(text: str, pieces: Sequence[Piece] = ()) -> str:
    """General American, for words of the letters a to z. The first two `pieces` are those of the first word."""
    first, *others = text.split()
    sounds = [
        _pronouncer().phonemes(first, *(piece.source for piece in pieces[:2])),
        *map(_pronouncer().phonemes, others),
    ]
    return " ".join(map(transcribe, sounds))
