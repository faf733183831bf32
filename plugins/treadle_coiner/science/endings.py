"""English endings, and the part of speech that they give a word."""

import re

from treadle_coiner.science import english
from treadle_coiner.science.requests import Part

_LISTS: dict[Part, str] = {
    "noun": """ance ence ery ism ity itude ure ment age ia ium osis ation ition dom hood let ling ette ade ist eer ory
        ology omania algia esis escence ity acy or ard kin iness ophobia""",
    "verb": "ify ize ate le er en esce",
    "adjective": """ous ious ulous ive itive ative ish ful some ent ant escent ic ical al ial esque ine able y ly ose
        ile oid less""",
}
ENDINGS = {ending: part for part, endings in _LISTS.items() for ending in endings.split()}

# Endings that tell a part of speech, but that the search does not add.
_OTHERS: dict[str, Part] = {"ible": "adjective", "ed": "adjective", "ise": "verb", "er": "noun"}
_OTHERS |= {"phy": "noun", "ty": "noun", "cy": "noun", "my": "noun", "gy": "noun", "ary": "adjective"}
_LONGEST_FIRST = sorted((ENDINGS | _OTHERS).items(), key=lambda each: -len(each[0]))
_AFFIX = re.compile(f"(?:{'|'.join([*ENDINGS, *_OTHERS, 'ion', 'ing', 'ness'])})+$")


def root(letters: str) -> str:
    """Without their endings."""
    return _AFFIX.sub("", letters)


def part_of(word: str, source: str = "") -> Part:
    """A word whose end was cut from a `source` word is the same part of speech."""
    if source:
        return english.usual_part(source)
    return next((part for ending, part in _LONGEST_FIRST if word.endswith(ending)), "noun")
