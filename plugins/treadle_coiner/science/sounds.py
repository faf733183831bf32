"""Pronouncing any spelling: an n-gram model of letter-sound pairs, learnt from the CMU Pronouncing Dictionary."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from treadle_coiner.science.english import shipped
from treadle_coiner.science.ngrams import EDGE, Ngrams

BEAM = 40
NO = 1e3
"""The price in bits of a word with no main stress, or with two."""
LATE = 3
"""The price of a secondary stress after the main one. Compounds teach that pattern, and it seldom suits an ending."""

_PAIRS = """AA ɑ AE æ AH ʌ AH0 ə AO ɔ AW aʊ AY aɪ EH ɛ ER ɝ ER0 ɚ EY eɪ IH ɪ IY i OW oʊ OY ɔɪ UH ʊ UW u
CH tʃ DH ð G ɡ HH h JH dʒ NG ŋ R ɹ SH ʃ TH θ Y j ZH ʒ"""
_IPA = dict(re.findall(r"(\S+) (\S+)", _PAIRS))
_ONSET = re.compile(
    r"(?:S [PTK] R|S P L|S K [WY]|[PBTDKGF] R|[TS]H R|[PBKGFS] L|[TDKGS] W|[PBKFMV] Y|S [PTKMN]|\b(?!NG)\w+)$"
)
_STRESS = {"0": "", "1": "ˈ", "2": "ˌ"}


class Voice:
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

    def phonemes(self, word: str) -> list[str]:
        """ARPAbet, for a word of the letters a to z."""
        return re.findall(r"\w+", self._known.get(word) or self._guess(word))

    def _guess(self, word: str) -> str:
        histories, stresses, bits = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(1)
        paths: list[list[int]] = [[]]
        for letter in f"`{word}"[::-1]:
            options = np.flatnonzero(self._letters == letter)
            counts = stresses[:, None] + self._stressed[options]
            wrong = counts != 1 if letter == "`" else counts > 1
            totals = bits[:, None] + self._model.bits(histories[:, None], options) + NO * wrong
            totals += LATE * (self._secondary[options] & (counts == 0))
            rows, columns = np.unravel_index(totals.argsort(axis=None)[:BEAM], totals.shape)
            histories = self._model.after(histories[rows], options[columns])
            stresses, bits = counts[rows, columns], totals[rows, columns]
            paths = [[options[column], *paths[row]] for row, column in zip(rows, columns, strict=True)]
        return " ".join(self._sounds[symbol] for symbol in paths[0])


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
def _voice() -> Voice:
    return Voice(shipped("sounds.xz"))


def ipa(text: str) -> str:
    """General American, for words of the letters a to z."""
    return " ".join(transcribe(_voice().phonemes(word)) for word in text.split())
