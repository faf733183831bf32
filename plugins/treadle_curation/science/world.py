"""A story's world: its memory, its author's note, and the entries that keywords bring into a draw's context."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

LONGEST_MEMORY = 20_000
LONGEST_NOTE = 2000
LONGEST_ENTRY = 20_000
LONGEST_NAME = 100
MOST_ENTRIES = 2000
MOST_KEYWORDS = 50
HIGHEST_PRIORITY = 10**6
SEARCHED = 2000
"""Keywords are looked for in this many characters at the end of the text."""

Keyword = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
Keywords = Annotated[list[Keyword], Field(max_length=MOST_KEYWORDS)]
Condition = Literal["any", "all", "none", "not_all"]

_CONDITIONS: dict[Condition, Callable[[Iterable[bool]], bool]] = {
    "any": any,
    "all": all,
    "none": lambda found: not any(found),
    "not_all": lambda found: not all(found),
}
_LETTER = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")
"""A letter or digit of a script in which a word ends at a space."""


@dataclass
class WorldEntry:
    text: Annotated[str, Field(min_length=1, max_length=LONGEST_ENTRY)]
    name: Annotated[str, Field(max_length=LONGEST_NAME)] = ""
    keywords: Keywords = field(default_factory=list)
    """Any one brings the entry in. "fog & bell" needs both words."""
    second_keywords: Keywords = field(default_factory=list)
    condition: Condition = "any"
    """How many of the second keywords must occur as well, if there are some."""
    always: bool = False
    enabled: bool = True
    priority: Annotated[int, Field(ge=-HIGHEST_PRIORITY, le=HIGHEST_PRIORITY)] = 0
    """When not all entries fit in the window, higher ones are kept."""

    @property
    def title(self) -> str:
        return self.name or ", ".join(self.keywords[:3]) or self.text[:30]


@dataclass
class World:
    memory: Annotated[str, Field(max_length=LONGEST_MEMORY)] = ""
    authors_note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""
    entries: Annotated[list[WorldEntry], Field(max_length=MOST_ENTRIES)] = field(default_factory=list)

    def after(self, text: str) -> "World":
        """The world with only the entries that apply at the end of `text`, highest priority first."""
        recent = text[-SEARCHED:].casefold()
        entries = [entry for entry in self.entries if entry.enabled and (entry.always or _triggered(entry, recent))]
        return World(self.memory, self.authors_note, sorted(entries, key=lambda entry: -entry.priority))


def _triggered(entry: WorldEntry, text: str) -> bool:
    def occurs(keyword: str) -> bool:
        return all(_has_word(text, word.strip()) for word in keyword.casefold().split(" & "))

    return any(map(occurs, entry.keywords)) and (
        not entry.second_keywords or _CONDITIONS[entry.condition](map(occurs, entry.second_keywords))
    )


def _has_word(text: str, word: str) -> bool:
    def inside_a_word(at: int) -> bool:
        return at > 0 and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))

    at = text.find(word)
    while at >= 0 and (inside_a_word(at) or inside_a_word(at + len(word))):
        at = text.find(word, at + 1)
    return at >= 0
