"""MiniLoom's trees. Each node holds a diff-match-patch patch that turns its parent's whole text into its own."""

from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats.records import Document, items, members, named_only, words
from treadle_curation.science.spans import Origin

ESTIMATE = "It was imported from MiniLoom, whose files hold no tokens or prices."
ORIGINS: dict[str, Origin] = {"gen": "sampled", "user": "typed"}
DELETED, INSERTED = -1, 1


def is_tree(data: Any) -> bool:
    return bool(members(members(members(data).get("loomTree")).get("nodeStore")))


def read(title: str, data: dict[str, Any]) -> Document:
    document = Document(title, "MiniLoom", estimate=[ESTIMATE])
    nodes, root = data["loomTree"]["nodeStore"], words(members(data["loomTree"].get("root")).get("id")) or "1"
    document.add(None, "prompt", "", root)
    ends = [0]  # For each record, the length of the path to it.
    pending = [(words(name), 0, "") for name in reversed(items(members(nodes.get(root)).get("children")))]
    while pending:
        name, parent, old = pending.pop()
        if name in document.names or not (node := members(nodes.get(name))):
            raise Refused(f"The node {name[:40]!r} is missing or has two parents, so the file is not a tree.")
        text, origin = _patched(old, items(node.get("patch")), name), ORIGINS.get(words(node.get("type")), "unknown")
        if not text.startswith(old):
            while not text.startswith(old[: ends[parent]]):
                parent = document.records[parent].parent or 0
            origin = "unknown"
            document.findings["Edits in mid-text, kept as branches of unknown origin"] += 1
        record = document.add(parent, origin, text[ends[parent] :], name)
        record.satisfactory = node.get("rating") is True
        if record.kind == "sampled" and (model := document.clean(words(node.get("model"))[:100])):
            record.settings = named_only(model)
        ends.append(len(text))
        pending += [(words(child), record.id, text) for child in reversed(items(node.get("children")))]
    document.current = document.names.get(words(members(data.get("focus")).get("id")), 0)
    return document


def _patched(text: str, patches: list[Any], name: str) -> str:
    """Patches count in UTF-16 units, and each one's `start2` allows for those before it."""
    units = _utf16(text)
    for patch in map(members, patches):
        # Some versions of the library save a diff as an object with the keys "0" and "1".
        diffs = [list(each.values()) if isinstance(each, dict) else items(each) for each in items(patch.get("diffs"))]
        start = patch.get("start2")
        if not isinstance(start, int) or any(len(each) != 2 or not isinstance(each[1], str) for each in diffs):
            raise Refused(f"The node {name[:40]!r} has a patch that cannot be read.")
        old, new = (_utf16("".join(part for op, part in diffs if op != other)) for other in (INSERTED, DELETED))
        if start < 0 or not units.startswith(old, 2 * start):
            raise Refused(f"The patch of the node {name[:40]!r} does not fit the text before it.")
        units = units[: 2 * start] + new + units[2 * start + len(old) :]
    return units.decode("utf-16-le", "surrogatepass")


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")
