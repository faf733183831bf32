"""mikupad's sessions: one line of text, with a memory, an author's note and world entries.

A session can also hold an API key, which is never read.
"""

import json
from itertools import groupby
from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats import lorebooks
from treadle_curation.science.formats.records import Document, items, members, words
from treadle_curation.science.world import LONGEST_MEMORY, LONGEST_NOTE, World

ESTIMATE = "It was imported from mikupad, whose files do not record drafts that were thrown away."


def is_session(data: Any) -> bool:
    chunks = items(_value(members(data), "prompt"))
    return bool(chunks) and all("content" in members(chunk) for chunk in chunks)


def read(title: str, data: dict[str, Any]) -> Document:
    name = words(_value(data, "name")) or words(data.get("name"))
    document = Document(name or title, "mikupad", estimate=[ESTIMATE])
    last = None
    for typed, chunks in groupby(_value(data, "prompt"), lambda chunk: chunk.get("type") == "user"):
        if last is None and not typed:
            last = document.add(None, "prompt", "").id
        text = "".join(words(chunk["content"]) for chunk in chunks)
        last = document.add(last, "typed" if typed else "sampled", text, str(len(document.records))).id
    document.current = last or 0
    memory, note = (
        document.clean(words(members(_value(data, key)).get("text"))).strip()
        for key in ("memoryTokens", "authorNoteTokens")
    )
    if len(memory) > LONGEST_MEMORY or len(note) > LONGEST_NOTE:
        raise Refused(f"A memory can have {LONGEST_MEMORY:,} characters, and an author's note {LONGEST_NOTE:,}.")
    entries = items(members(_value(data, "worldInfo")).get("entries"))
    document.world = World(memory, note, lorebooks.convert(entries, document.findings))
    return document


def _value(data: dict[str, Any], key: str) -> Any:
    """An exported session holds each of its values as JSON inside a string."""
    value = data.get(key)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None
