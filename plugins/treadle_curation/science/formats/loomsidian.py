"""Loomsidian's trees, which do not say who wrote what. Its plugin file also holds API keys, which are never read."""

import re
from collections import defaultdict
from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats.records import Document, members, words

ESTIMATE = "It was imported from Loomsidian, whose files do not say which text was sampled."
_ESCAPE = re.compile(r"\\(?=[<\[])")
"""Loomsidian puts a backslash before < and [, so that Obsidian shows them as text."""


def notes_in(title: str, data: Any) -> dict[str, Any]:
    """Each note's tree, or nothing if this is not Loomsidian's."""
    notes = members(members(data).get("state")) or {title: data}
    return {name.removesuffix(".md"): note for name, note in notes.items() if members(members(note).get("nodes"))}


def read(title: str, note: dict[str, Any]) -> Document:
    document = Document(title, "Loomsidian", estimate=[ESTIMATE])
    nodes = note["nodes"]
    children = defaultdict(list)
    for name, node in nodes.items():
        if not isinstance(members(node).get("text"), str):
            raise Refused(f"The node {name[:40]!r} has no text.")
        parent = words(node.get("parentId"))
        children[parent if parent and parent in nodes else None].append(name)
    roots = children[None]
    top = None if len(roots) == 1 else document.add(None, "prompt", "").id
    pending = [(name, top) for name in reversed(roots)]
    while pending:
        name, above = pending.pop()
        record = document.add(above, "unknown", _ESCAPE.sub("", nodes[name]["text"]), name)
        record.bookmarked = nodes[name].get("bookmarked") is True
        pending += [(child, record.id) for child in reversed(children[name])]
    if len(document.records) - (top is not None) < len(nodes):
        raise Refused("Some nodes are their own ancestors, so the file is not a tree.")
    document.current = document.names.get(words(note.get("current")), 0)
    return document
