"""Telling speakers' names from the headings and directions in scripts, transcripts and subtitles."""

import re

COMBINING = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff"
"""Accents and vowel signs, which are parts of letters but do not match \\w."""
LETTER = rf"[\w{COMBINING}'’.&#/\-]"
NAME = rf"[^\W\d_]{LETTER}{{0,30}}(?:[ \xa0]{LETTER}{{1,30}}){{0,3}}"
EXTENSION = r"(?: ?[(\[][^()\[\]]{0,80}[)\]]){0,3}"
"""What may follow a name, such as "(V.O.)" or "[laughing]"."""
HEADING = re.compile(
    r"(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ]|(?:ACT|SCENE|Act|Scene|EPISODE|Episode|CHAPTER|PART)\b(?: [\dIVX]+\b|:|$"
    r"| (?:ONE|TWO|THREE|FOUR|FIVE)\b)|[A-Z ]{1,30} TO:$|FADE (?:IN|OUT|TO)\b|THE END\b|END$|CONTINUED\b"
    r"|(?:Enter|Re-enter|Exit) [A-Z]|Exeunt\b|Exit\.?$"
)
FIELDS = re.compile(
    r"(?:title|credit|authors?|source|draft date|date|contact|copyright|notes?|scene|setting|location|episode|season"
    r"|transcript|(?:written|directed|transcribed|story|teleplay) by|(?:original )?air ?date|cast|https?)",
    re.IGNORECASE,
)
"""What title pages put before a colon."""
DIRECTION = re.compile(r"[*_]*(?:\([^()]*\)|\[[^\[\]]*\])[*_.]*|\*[^*]+\*|[-=*_#~ ]{3,}|#+ .*")


def is_direction(line: str) -> bool:
    return bool(HEADING.match(line) or DIRECTION.fullmatch(line))


def is_name(name: str) -> bool:
    """Whether it could be a speaker's. A phrase such as "The plan is this" could not."""
    first, *others = name.split()
    return not FIELDS.fullmatch(name) and (len(others) < 2 or not (first.islower() or others[-1].islower()))
