"""What a coined word may not be, whichever search proposed it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from treadle_coiner.science import english
from treadle_coiner.science.decency import hides_offence
from treadle_coiner.science.endings import part_of
from treadle_coiner.science.meanings import SMALL, plain
from treadle_coiner.science.requests import Controls

STEM = 5


def stems(words: Iterable[str]) -> set[str]:
    """What betrays each word inside another: "books" gives "book", "sandy" "sand" and "forgetting" "forge"."""
    found = set()
    for word in words:
        if len(word) > 3 or (len(word) == 3 and word not in SMALL):  # Banning "the" would ban half of English.
            roots = {*english.bases(word), *english.bases(word.removesuffix("y"))}
            found |= {word[:STEM], *(root[:STEM] for root in roots if len(root) >= 3 and root in english.familiar())}
        if word not in SMALL:
            found |= {form[:STEM] for form in english.irregular_forms(word) | english.relatives(word) if len(form) > 3}
    # An ending takes the place of a silent e. Three letters alone would ban too much.
    silent = (stem for stem in found & english.familiar() if stem.endswith("e") and len(stem) > 3)
    return found | {stem[:-1] if len(stem) == STEM else f"{stem[:-1]}in" for stem in silent}


class Rules:
    def __init__(self, controls: Controls, own_words: Iterable[str], synonyms: Iterable[str]) -> None:
        self._controls = controls
        self._banned = stems(own_words) | {
            piece for each in controls.banned for piece in re.findall("[a-z]+", plain(each))
        }
        self._slips = {slip for synonym in synonyms for slip in _slips(synonym)}
        self.ban([])

    def ban(self, pieces: Iterable[str]) -> None:
        self._banned.update(pieces)
        self._pattern = re.compile("|".join(sorted(self._banned)) or "(?!)")

    def bans(self, text: str) -> bool:
        return bool(self._pattern.search(text))

    def allows(self, word: str, source: str = "") -> bool:
        """`source` is the word that its end was cut from, if any."""
        controls = self._controls
        return (
            controls.shortest <= len(word) <= controls.longest
            and word != controls.like
            and not self.bans(word)
            and not english.exists(word)
            and controls.part in ("any", part_of(word, source))
            and all(self._slips.isdisjoint(_slips(base)) for base in english.bases(word))
            and not hides_offence(word)
        )


def _slips(word: str) -> list[str]:
    """Two words share one of these if a letter added, dropped, changed or moved makes one the other."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
