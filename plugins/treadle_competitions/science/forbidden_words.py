"""Keeping a theme's own words from being typed, in any of their forms."""

import re
import unicodedata
from collections.abc import Collection

SHORT_STEM = 4
"""A stem this short also begins unrelated words, as "war" begins "warm", so it matches only with plain endings."""
_LITTLE_WORDS = {"a", "an", "and", "at", "for", "in", "into", "of", "on", "or", "the", "to", "with"}
_WORD = re.compile(r"[^\W\d_]+")


def forbidden_stems(text: str) -> tuple[str, ...]:
    """The stems of a theme's words, for `Rules.forbidden`."""
    return tuple(sorted({_stem(word) for word in set(_WORD.findall(_plain(text))) - _LITTLE_WORDS}))


def first_forbidden(stems: Collection[str], before: str, typed: str) -> str:
    """The first forbidden word that `typed` holds, or completes from the end of `before`."""
    start = len(_plain(before))
    words = (found[0] for found in _WORD.finditer(_plain(before + typed)) if found.end() > start)
    return next((word for word in words if any(_is_form_of(stem, word) for stem in stems)), "")


def _is_form_of(stem: str, word: str) -> bool:
    if len(stem) > SHORT_STEM:
        return word.startswith(stem)
    root = re.escape(stem.removesuffix("e"))
    return bool(re.fullmatch(f"{re.escape(stem)}s?|{root}{re.escape(stem[-1])}?(?:es|ed|er|ers|ies|ing|y)", word))


def _plain(text: str) -> str:
    """In lower case, and without accents or invisible characters."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in decomposed if unicodedata.category(each) not in ("Mn", "Cf"))


def _stem(word: str) -> str:
    """Drops one common ending, if enough of the word is left to recognise it."""
    for ending, least in (("ing", 4), ("ies", 4), ("ed", 4), ("es", 5), ("s", 3), ("e", 5), ("y", 5)):
        if word.endswith(ending) and not word.endswith("ss") and len(word) - len(ending) >= least:
            stem = word.removesuffix(ending)
            return re.sub(r"([mnpt])\1$", r"\1", stem) if ending == "ing" else stem
    return word
