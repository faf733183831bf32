"""World entries from the lorebooks of SillyTavern and NovelAI, and from the books inside character cards."""

import re
from collections import Counter
from typing import Any

from treadle.sdk.errors import Refused
from treadle.sdk.text import storable
from treadle_curation.science.formats.records import items, members, words
from treadle_curation.science.world import (
    HIGHEST_PRIORITY,
    LONGEST_ENTRY,
    LONGEST_NAME,
    MOST_ENTRIES,
    MOST_KEYWORDS,
    Condition,
    WorldEntry,
)

CONDITIONS: dict[str, Condition] = {"0": "any", "1": "not_all", "2": "none", "3": "all"}
"""By SillyTavern's `selectiveLogic`."""
_PATTERN = re.compile(r"/.+/[a-z]*")


def entries_in(data: Any) -> list[Any] | None:
    """A lorebook's entries as the file has them, or None if this is no lorebook."""
    file = members(data)
    card = members(file.get("data")) or file
    entries = members(card.get("character_book") or file.get("lorebook") or file).get("entries")
    return list(entries.values()) if isinstance(entries, dict) else entries if isinstance(entries, list) else None


def convert(entries: list[Any], findings: Counter[str]) -> list[WorldEntry]:
    """The entries in Treadle's form. What cannot be kept is counted in `findings`."""
    if len(entries) > MOST_ENTRIES:
        raise Refused(f"It has {len(entries):,} world entries, and the limit is {MOST_ENTRIES:,}.")
    found = [entry for each in entries if (entry := _entry(members(each), findings))]
    findings["Entries with no text, left out"] += len(entries) - len(found)
    return found


def _entry(entry: dict[str, Any], findings: Counter[str]) -> WorldEntry | None:
    def first(*names: str) -> Any:
        return next((entry[name] for name in names if entry.get(name) not in (None, "")), None)

    entry = members(entry.get("extensions")) | members(entry.get("contextConfig")) | entry
    text = storable(words(first("content", "text"))).replace("\r\n", "\n").strip()
    name = storable(words(first("comment", "displayName", "name"))).strip()[:LONGEST_NAME]
    if not text:
        return None
    if len(text) > LONGEST_ENTRY:
        raise Refused(f"The entry {name or text[:40]!r} has {len(text):,} characters; the limit is {LONGEST_ENTRY:,}.")
    priority, chance = first("order", "budgetPriority", "insertion_order"), entry.get("probability")
    findings["Entries that came in by chance, and now come in whenever they apply"] += (
        entry.get("useProbability") is True and isinstance(chance, int) and chance < 100
    )
    return WorldEntry(
        text=text,
        name=name,
        keywords=_keywords(first("key", "keys"), findings),
        second_keywords=_keywords(entry.get("selective") and first("keysecondary", "secondary_keys"), findings),
        condition=CONDITIONS.get(words(entry.get("selectiveLogic")), "any"),
        always=first("constant", "forceActivation") is True,
        enabled=entry.get("disable") is not True and entry.get("enabled") is not False,
        priority=max(-HIGHEST_PRIORITY, min(HIGHEST_PRIORITY, priority)) if isinstance(priority, int) else 0,
    )


def _keywords(value: Any, findings: Counter[str]) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else items(value)
    given = list(dict.fromkeys(filter(None, (storable(words(each)).strip() for each in listed))))
    plain = [each for each in given if not _PATTERN.fullmatch(each)]
    kept = [each for each in plain if len(each) <= LONGEST_NAME][:MOST_KEYWORDS]
    findings["Keywords that are regular expressions, left out"] += len(given) - len(plain)
    findings[f"Keywords past {MOST_KEYWORDS} an entry or {LONGEST_NAME} characters, left out"] += len(plain) - len(kept)
    return kept
