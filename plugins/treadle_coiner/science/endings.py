"""English endings, and the part of speech that they give a word."""

from treadle_coiner.science.requests import Part

_LISTS: dict[Part, str] = {
    "noun": """ance ence ery ism ity itude ure ment age ia ium osis ation ition dom hood let ling ette ade ist eer ory
        ology omania algia esis escence ity acy or ard kin""",
    "verb": "ify ize ate le er en esce",
    "adjective": """ous ious ulous ive itive ative ish ful some ent ant escent ic ical al ial esque ine able y ly ose
        ile oid""",
}
ENDINGS = {ending: part for part, endings in _LISTS.items() for ending in endings.split()}

# Endings that tell a part of speech, but that the search does not add.
_OTHERS: dict[str, Part] = {"less": "adjective", "ible": "adjective", "ed": "adjective", "ise": "verb", "er": "noun"}
_OTHERS |= {"phy": "noun", "ty": "noun", "cy": "noun", "my": "noun", "gy": "noun", "ary": "adjective"}
_LONGEST_FIRST = sorted((ENDINGS | _OTHERS).items(), key=lambda each: -len(each[0]))


def part_of(word: str) -> Part:
    return next((part for ending, part in _LONGEST_FIRST if word.endswith(ending)), "noun")
