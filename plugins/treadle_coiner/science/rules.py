"""What a coined word may not be, whichever search proposed it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from treadle_coiner.science import english
from treadle_coiner.science.decency import hides_offence
from treadle_coiner.science.meanings import SMALL, plain
from treadle_coiner.science.parts_of_speech import part_of
from treadle_coiner.science.requests import Controls, Part

STEM = 5


def stems(words: Iterable[str]) -> set[str]:
    """The letters that give each word away inside another: "books" gives "book", and "forgetting" gives "forge"."""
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
        self.banned_by_user = tuple(piece for each in controls.banned for piece in re.findall("[a-z]+", plain(each)))
        self._banned = stems(own_words) | set(self.banned_by_user)
        self._banned_sources: set[str] = set()
        self._typos = {typo for synonym in synonyms for typo in _typos(synonym)}
        self.ban([])

    def ban(self, pieces: Iterable[str]) -> None:
        self._banned.update(pieces)
        self._pattern = re.compile("|".join(sorted(self._banned)) or "(?!)")

    def bans(self, text: str) -> bool:
        return bool(self._pattern.search(text))

    def ban_sources(self, words: Iterable[str]) -> None:
        """Ban the words' stems, and their tails too."""
        self._banned_sources.update(words)
        self.ban(word[:STEM] for word in self._banned_sources)

    def bans_source(self, word: str) -> bool:
        return word in self._banned_sources

    def wants_part(self, part: Part) -> bool:
        return self._controls.part in ("any", part)

    def allows(self, word: str, source: str = "") -> bool:
        """`source` is the word that its end was cut from, if any."""
        controls = self._controls
        return (
            controls.shortest <= len(word) <= controls.longest
            and word != controls.like
            and not self.bans(word)
            and not english.exists(word)
            and not self.bans_source(source)
            and self.wants_part(part_of(word, source))
            and all(self._typos.isdisjoint(_typos(base)) for base in english.bases(word))
            and not hides_offence(word)
        )


def _typos(word: str) -> list[str]:
    """Two words share one of these if a letter added, dropped, changed or moved makes one the other."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
