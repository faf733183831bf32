"""Choosing the words to blend: pairs that carry both sides of a meaning, and that sound alike where they meet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from treadle_coiner.science import english
from treadle_coiner.science.affixes import Ending, Root, endings, roots
from treadle_coiner.science.blends import splits
from treadle_coiner.science.decency import hides_offence, is_unpleasant
from treadle_coiner.science.dictionary import Dictionary
from treadle_coiner.science.parts_of_speech import part_of
from treadle_coiner.science.rules import Rules
from treadle_coiner.science.target import Target
from treadle_coiner.science.vector_cache import Vectors, unit

HEADS, HOSTS, ROOTS, ENDINGS = 70, 160, 4, 10


@dataclass(frozen=True)
class Source:
    """A word, root or ending, and what it says about the meaning."""

    word: str
    vector: Vectors
    sides: Vectors
    """How well it stands for each side of the meaning, from 0 to 1."""
    aptness: float
    affix: Root | Ending | None = None


def heads_for(target: Target, dictionary: Dictionary, rules: Rules) -> list[Source]:
    """What may open a word: short, concrete words, and roots."""
    words = [word for word in _near(target, dictionary) if not rules.bans(word[:4] if word in target.own else word)]
    scored = [_word(word, target, dictionary, _as_head(word, rules)) for word in words]
    classical = [_affix(root.text, root, target, dictionary, -0.3) for root in roots() if not rules.bans(root.text)]
    chosen = _best(scored, HEADS) + _best(classical, ROOTS, least_side=0.85)
    # A reader takes a word's topic from its start, so a head's fit to the whole meaning counts again.
    return [
        replace(each, aptness=each.aptness + 1.5 * float(each.vector @ target.vector) / target.best) for each in chosen
    ]


def hosts_for(target: Target, dictionary: Dictionary, rules: Rules) -> list[Source]:
    """What may close a word: words that are long enough to survive losing their start, and living endings."""

    def allowed(word: str) -> bool:
        return rules.wants_part(part_of(word, word)) and not rules.bans_source(word)

    words = [word for word in _near(target, dictionary) if len(word) >= 5 and allowed(word)]
    scored = [_word(word, target, dictionary, _as_host(word, target)) for word in words]
    living = [
        _affix(model, ending, target, dictionary, target.suits(ending.makes))
        for model, ending in endings().items()
        if allowed(model)
    ]
    people = [each for each in living if endings()[each.word].makes == target.describes == "person"]
    return _best(scored, HOSTS, least_side=0.45) + _best(living, ENDINGS, least_side=0.45) + people


def pair_scores(heads: Sequence[Source], hosts: Sequence[Source], target: Target) -> np.ndarray:
    """How well each head and host say the meaning between them. Two synonyms say only one side of it."""
    front, back = (np.array([each.sides for each in group]) for group in (heads, hosts))
    covered = np.maximum(front[:, None], back[None]) @ target.shares
    alike = np.array([each.vector for each in heads]) @ np.array([each.vector for each in hosts]).T
    aptness = np.add.outer([each.aptness for each in heads], [each.aptness for each in hosts])
    return np.asarray(aptness + 3.5 * covered - 2.5 * (alike - 0.25).clip(0))


def echo(head: str, host: str) -> float:
    """How alike the end of one word and the start of another are, as "shelf" is to "self-"."""
    return sum(_ECHOES[kind] for kind, _ in _closing_sounds(head) & _opening_sounds(host))


_ECHOES = {"rime": 0.5, "vowel": 0.3, "consonant": 0.3, "two letters": 0.4, "three letters": 0.4}


@lru_cache(maxsize=4096)
def _closing_sounds(word: str) -> frozenset[tuple[str, object]]:
    whole = splits(word)[-1][0]
    marks = {"rime": (whole.vowels[-1:], whole.sounds[-1:]), "vowel": whole.vowels[-1:], "consonant": whole.sounds[-1:]}
    letters = word.removesuffix("e")
    return frozenset([*marks.items(), ("two letters", letters[-2:]), ("three letters", letters[-3:])])


@lru_cache(maxsize=4096)
def _opening_sounds(word: str) -> frozenset[tuple[str, object]]:
    found: set[tuple[str, object]] = set()
    for start, rest in splits(word)[1:6]:
        if len(start.vowels) <= 1 and len(rest.letters) >= 3:
            found |= {("rime", (start.vowels, start.sounds[-1:])), ("vowel", start.vowels)}
            found |= {("consonant", start.sounds[-1:]), ("two letters", start.letters[-2:])}
            found.add(("three letters", start.letters[-3:]))
    return frozenset(found)


def _near(target: Target, dictionary: Dictionary) -> list[str]:
    """Words near the whole meaning, and words near each side of it."""
    aims = [(target.vector, 150), *((side + 0.6 * target.vector, 240 // len(target.sides)) for side in target.sides)]
    words = dict.fromkeys(word for aim, count in aims for word in dictionary.nearest(aim, count))
    return [word for word in words if word in target.own or not (hides_offence(word) or is_unpleasant(word))]


def _word(word: str, target: Target, dictionary: Dictionary, bonus: float) -> Source:
    inflected = (len(word) > 5 and word.endswith(("ing", "ed", "ness"))) or english.is_inflected(word)
    return _source(word, dictionary.of([word]), target, bonus - 0.08 * english.entries()[word].rarity - 0.7 * inflected)


def _affix(word: str, affix: Root | Ending, target: Target, dictionary: Dictionary, bonus: float) -> Source:
    return _source(word, dictionary.of([sense for sense in affix.senses if sense in dictionary]), target, bonus, affix)


def _source(word: str, senses: Vectors, target: Target, bonus: float, affix: Root | Ending | None = None) -> Source:
    floor = 0.45 if affix else 0.25  # With several senses, one may be near by chance.
    sides = (((senses @ target.sides.T).max(0) - floor) / (0.75 - floor)).clip(0, 1)
    vector = unit(senses.mean(0))
    aptness = 1.3 * float(vector @ target.vector) / target.best + 0.9 * float((sides * target.prominence).max())
    return Source(word, vector, sides, aptness + bonus, affix)


def _as_head(word: str, rules: Rules) -> float:
    syllables = len(splits(word)[-1][0].vowels)
    return 0.2 * english.entries()[word].concrete - 0.3 * min(syllables - 1, 2) - 0.7 * rules.bans(word)


def _as_host(word: str, target: Target) -> float:
    syllables = len(splits(word)[-1][0].vowels)
    makes = "person" if english.entries()[word].is_person else part_of(word, word)
    entry = english.entries()[word]
    return (
        target.suits(makes) - 0.25 * entry.concrete - 0.25 * (entry.rarity == 4) + {1: -0.6, 2: -0.2}.get(syllables, 0)
    )


def _best(sources: list[Source], count: int, least_side: float = 0) -> list[Source]:
    return sorted((each for each in sources if each.sides.max() >= least_side), key=lambda each: -each.aptness)[:count]
