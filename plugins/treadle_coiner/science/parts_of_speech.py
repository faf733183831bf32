"""The part of speech of a new word."""

from treadle_coiner.science import english
from treadle_coiner.science.affixes import endings
from treadle_coiner.science.requests import Part

_LISTS: dict[Part, str] = {
    "noun": "ment ling ette ade ery ory ure er phy ty cy my gy",
    "verb": "ify ize ise ate le en esce",
    "adjective": "ous ive ish ful some ent ant ic al esque ine able ible y ose ile oid less ed ary",
}
_LONGEST_FIRST = sorted(
    ((suffix, part) for part, suffixes in _LISTS.items() for suffix in suffixes.split()), key=lambda each: -len(each[0])
)
_MADE: dict[str, Part] = {"verb": "verb", "adjective": "adjective"}


def part_of(word: str, source: str = "") -> Part:
    """That of the `source` word that its end was cut from, or else what its suffix suggests."""
    if source in endings():
        return _MADE.get(endings()[source].makes, "noun")
    if source:
        return english.usual_part(source)
    return next((part for suffix, part in _LONGEST_FIRST if word.endswith(suffix)), "noun")
