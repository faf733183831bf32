"""Exoloom's trees."""

from collections import defaultdict
from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats.records import Document, items, members, named_only, words
from treadle_curation.science.spans import Origin

VERSION = 1
ESTIMATE = "It was imported from Exoloom, whose files hold no tokens or prices."
ORIGINS: dict[str, Origin] = {"LLM": "sampled", "USER": "typed"}


def is_tree(data: Any) -> bool:
    return members(data).get("loomType") == "Exoloom"


def read(title: str, data: dict[str, Any]) -> Document:
    if data.get("schemaVersion") != VERSION:
        raise Refused(f"Treadle reads version {VERSION} of Exoloom's format, and the file says it is another.")
    tree, lens = members(data.get("tree")), members(data.get("lens"))
    document = Document(words(tree.get("title")) or title, "Exoloom", estimate=[ESTIMATE])
    nodes, root = members(tree.get("nodes")), words(tree.get("rootNodeId"))
    if root not in nodes:
        raise Refused("Its root is not among its nodes.")
    children = defaultdict(list)
    for name, node in nodes.items():
        if not isinstance(members(node).get("content"), str):
            raise Refused(f"The node {name[:40]!r} has no text.")
        if name != root:
            children[words(node.get("parentId"))].append(name)
    bookmarked, pruned = _names(lens.get("bookmarks")), _names(lens.get("prunedNodes"))
    pending: list[tuple[str, int | None]] = [(root, None)]
    while pending:
        name, parent = pending.pop()
        node = nodes[name]
        record = document.add(parent, ORIGINS.get(words(node.get("authorType")), "unknown"), node["content"], name)
        record.bookmarked = name in bookmarked
        record.hidden = parent is not None and name in pruned
        if record.kind == "sampled" and (model := document.clean(words(node.get("authorName"))[:100])):
            record.settings = named_only(model)
        pending += [(child, record.id) for child in reversed(children[name])]
    document.findings["Nodes that do not descend from the root, left out"] += len(nodes) - len(document.records)
    return document


def _names(marks: Any) -> set[str]:
    return {words(members(mark).get("nodeId")) for mark in items(marks)}
