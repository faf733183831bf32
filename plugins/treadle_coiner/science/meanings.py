"""What a word is wanted for: weighted phrases, a picture, or two words to blend."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from treadle.sdk.errors import Refused
from treadle.sdk.text import checked
from treadle_coiner.science import english

Kind = Literal["phrase", "blend", "arithmetic", "words"]
"""How a meaning was given. "blend" is weighted concepts, and "words" is two words to blend."""

LONGEST = 400
LONGEST_WORD = 30
MOST_TERMS = 12
TERM_WORDS = 3
"""A dash between longer phrases is punctuation."""

_SMALL = """the and but for you are was not its her his our who out too has had can one any all that this with from into
have your they them their then than when what were been about which there would some someone something"""
SMALL = frozenset(_SMALL.split())
"""Words that carry no meaning of their own."""

_VAGUE_WORDS = """never always only just still very more most much again after before while where because until though
each every other else own same such does did will could should being getting having doing make makes making get gets
goes going gone come comes thing things person people mix feel feels feeling way turns case now suddenly trying try
off over through"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
"""Words that are no side of a meaning."""

_SIGN = re.compile(r"\s+([-−])\s+|\s*(\+)\s*")
_SPACED_SIGN = re.compile(r"\s*([+−–]|(?<!\w)-|-(?!\w))\s*")
_ANY_SIGN = re.compile(r"\s*([-−–+])\s*")
_PERSON = re.compile(r"^(?:\S+ ){0,3}who\b|^(?:someone|somebody|a person)\b(?!['’])")
_WORD = re.compile(f"[a-z]{{2,{LONGEST_WORD}}}")
_DENIAL = re.compile(r"\b(?:no|not|cannot|never|neither|nor|without)\b|n['’]t\b", re.IGNORECASE)
_WEIGHT = re.compile(r"(\d{1,3}(?:\.\d+)?|\.\d+)\s*[*×]\s*(.+)")


@dataclass(frozen=True)
class Term:
    text: str
    weight: float = 1

    def __str__(self) -> str:
        times = "" if abs(self.weight) == 1 else f"{abs(self.weight):g} × "
        return f"{'−' if self.weight < 0 else '+'} {times}{self.text}"


@dataclass(frozen=True)
class Meaning:
    terms: tuple[Term, ...] = ()
    image: bytes = b""
    kind: Kind = "phrase"

    def __post_init__(self) -> None:
        texts = [checked(term.text) for term in self.terms]
        if not self.image and not any(text.strip() for text in texts):
            raise Refused("The meaning is empty. Describe what the word should mean.")
        if (length := sum(map(len, texts))) > LONGEST:
            raise Refused(f"The meaning has {length:,} characters, and the limit is {LONGEST}. Say it more briefly.")
        if len(texts) > MOST_TERMS:
            raise Refused(f"A meaning can have at most {MOST_TERMS} parts.")
        for text in texts:
            if not any(map(str.isalpha, text)):
                raise Refused(f"“{text}” has no words in it. Describe the meaning in words.")
        if self.kind == "words" and (self.image or len(texts) != 2 or not all(map(_WORD.fullmatch, self.pair))):
            raise Refused(f"Give two words of 2 to {LONGEST_WORD} letters from a to z, such as skip+vacation.")

    @property
    def pair(self) -> tuple[str, str]:
        """The two words to blend, as bare letters."""
        first, second = (re.sub(r"[\s'’.-]", "", plain(term.text)) for term in self.terms)
        return first, second

    @property
    def describes(self) -> str:
        """What it seems to be a definition of: a person, a verb, an adjective or a noun."""
        if _PERSON.search(text := plain(str(self))):
            return "person"
        if text.startswith("to "):
            return "verb"
        adjectives = [english.usual_part(word) == "adjective" for word in self.aspects]
        return "adjective" if all(adjectives) and adjectives else "noun"

    def __str__(self) -> str:
        """As `read_meaning` reads it."""
        return " ".join(map(str, self.terms)).removeprefix("+ ")

    @property
    def own_words(self) -> list[str]:
        return re.findall("[a-z]+", plain(" ".join(term.text for term in self.terms)))

    @property
    def aspects(self) -> list[str]:
        """The words that carry its sides, longest first. What is subtracted is no side of it."""
        words = re.findall("[a-z]{3,}", plain(" ".join(term.text for term in self.terms if term.weight > 0)))
        return sorted((word for word in dict.fromkeys(words) if word not in SMALL | _VAGUE), key=len, reverse=True)[:8]

    @property
    def opposites(self) -> set[str]:
        """Encoders put "warm" beside "cold". Where the meaning denies something, an opposite may be just the word."""
        if _DENIAL.search(str(self)):
            return set()
        return {word for aspect in self.aspects for word in english.opposites(aspect)}

    @property
    def foreign(self) -> bool:
        """Whether some part is mostly outside the Latin alphabet."""
        parts = ([letter.isascii() for letter in plain(term.text) if letter.isalpha()] for term in self.terms)
        return any(2 * sum(latin) < len(latin) for latin in parts)


def plain(text: str) -> str:
    """In lower case, without accents."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def read_meaning(text: str, kind: Kind | None = None, image: bytes = b"") -> Meaning:
    """Without a `kind`, a sum of short parts such as "humans - beasts" is arithmetic, and all else is a phrase."""
    text = " ".join(text.split())
    if not text:
        return Meaning((), image)
    if kind == "words":
        return Meaning(tuple(Term(word.strip()) for word in text.split("+" if "+" in text else None)), image, kind)
    if kind == "arithmetic":
        # If any minus is written with spaces, a hyphen inside a word is only a hyphen.
        spaced = re.search(r"\s[-−–]|[-−–]\s|−", text)
        return Meaning(_sum(text, _SPACED_SIGN if spaced else _ANY_SIGN), image, kind)
    terms = _sum(text, _SIGN)
    if not kind and terms != (Term(text),) and all(0 < len(term.text.split()) <= TERM_WORDS for term in terms):
        return Meaning(terms, image, "arithmetic")
    return Meaning((Term(text),), image)


def _sum(text: str, signs: re.Pattern[str]) -> tuple[Term, ...]:
    parts = ["+", *(part for part in signs.split(text) if part is not None)]
    terms = []
    for sign, part in zip(parts[::2], parts[1::2], strict=True):
        weighted = _WEIGHT.fullmatch(part)
        weight, phrase = (float(weighted[1]), weighted[2]) if weighted else (1.0, part)
        terms.append(Term(phrase, weight if sign == "+" else -weight))
    return tuple(terms if terms[0].text else terms[1:])
