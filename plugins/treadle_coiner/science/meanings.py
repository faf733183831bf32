"""What a word is wanted for: weighted phrases, a picture, or both."""

import re
import unicodedata
from dataclasses import dataclass

from treadle.sdk.errors import Refused
from treadle.sdk.text import checked
from treadle_coiner.science import english

LONGEST = 400
MOST_TERMS = 12
TERM_WORDS = 3
"""A dash between longer phrases is punctuation."""

_SMALL = """the and but for you are was not its her his our who out too has had can one any all that this with from into
have your they them their then than when what were been about which there would some someone something"""
SMALL = frozenset(_SMALL.split())
"""Words that carry no meaning of their own."""

_SIGN = re.compile(r"\s+([-−])\s+|\s*(\+)\s*")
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

    def __str__(self) -> str:
        """As `parse` reads it."""
        return " ".join(map(str, self.terms)).removeprefix("+ ")

    @property
    def own_words(self) -> list[str]:
        return re.findall("[a-z]+", plain(" ".join(term.text for term in self.terms)))

    @property
    def aspects(self) -> list[str]:
        """The words that carry its sides, longest first. What is subtracted is no side of it."""
        words = re.findall("[a-z]{3,}", plain(" ".join(term.text for term in self.terms if term.weight > 0)))
        return sorted((word for word in dict.fromkeys(words) if word not in SMALL), key=len, reverse=True)[:8]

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


def parse(text: str) -> tuple[Term, ...]:
    """A phrase, or a sum of short ones such as "humans - beasts" or "2*joy + fear"."""
    text = " ".join(text.split())
    parts = ["+", *(part for part in _SIGN.split(text) if part is not None)]
    terms = []
    for sign, part in zip(parts[::2], parts[1::2], strict=True):
        weighted = _WEIGHT.fullmatch(part)
        weight, phrase = (float(weighted[1]), weighted[2]) if weighted else (1.0, part)
        terms.append(Term(phrase, weight if sign == "+" else -weight))
    if all(0 < len(term.text.split()) <= TERM_WORDS for term in terms):
        return tuple(terms)
    return (Term(text),) if text else ()
