"""Reading a verdict. Only the judge's own words can be one."""

import math
import re
from collections.abc import Sequence

from treadle_arena.science.transcript import Arm

_MEANING: dict[str, Arm] = {"same": "self", "different": "imitator"}
_WORD = re.compile(r"\b(same|different)\b")
_ALONE = re.compile(r"\W*(?:(?:my |final )*(?:verdict|answer)(?: is)?\W+)?(same|different)\W*")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|`[^`]*`|^[^\S\n]*>.*$', re.MULTILINE)
_HEDGE = re.compile(r"\b(?:not|no|never|cannot|neither|if|whether|unsure)\b|n['’]t\b|\?")


def read_verdict(text: str, heard: Sequence[str]) -> Arm | None:
    """The judge's verdict, or None if it is unreadable. `heard` is the witness's words, which it may echo."""
    own, theirs = text.casefold(), "\n".join(heard).casefold()
    if whole := _ALONE.fullmatch(own):
        return _MEANING[whole[1]]
    for line in theirs.splitlines():
        if _WORD.search(line):
            own = own.replace(line.strip(), " ")
    own = _QUOTED.sub(" ", own)
    words = {found[1] for line in own.splitlines() if (found := _ALONE.fullmatch(line))}
    if not words and not _HEDGE.search(own) and not _WORD.search(theirs):
        words = set(_WORD.findall(own))
    return _MEANING[words.pop()] if len(words) == 1 else None


def z_score(excess: float, variance: float) -> float:
    """The excess bits, in standard deviations. The variance has a floor, since a greedy model's is zero."""
    return excess / math.sqrt(max(variance, 1e-4))
