"""Whether a piece of a word brings that word to mind."""

from bisect import bisect_left
from functools import cache, lru_cache

from treadle_coiner.science import english


@lru_cache(maxsize=65536)
def recall(letters: str, word: str, at_end: bool = False) -> float:
    """The chance that a reader thinks of `word` on seeing its first or last letters. Common words come first."""
    if letters == word:
        return 1
    listed, step = _sorted_words(at_end), -1 if at_end else 1
    first, last = (bisect_left(listed, letters[::step] + past) for past in ("", "~"))
    # Words that start alike, such as "garden" and "gardener", are one family.
    families = {each[::step][:5]: english.entries()[each[::step]].rarity for each in reversed(listed[first:last])}
    own = 0.75 ** families.pop(word[:5], 2)
    return float(own / (own + sum(0.75**rarity for rarity in families.values())))


@cache
def _sorted_words(backwards: bool) -> list[str]:
    return sorted(word[::-1] if backwards else word for word in english.entries())
