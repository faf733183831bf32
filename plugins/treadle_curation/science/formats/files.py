"""Recognising the format of each uploaded file, and reading its trees."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from pathlib import PurePath
from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats import (
    exoloom,
    loom,
    loomsidian,
    lorebooks,
    mikupad,
    miniloom,
    native,
    unsupported,
)
from treadle_curation.science.formats.records import MOST_NODES, Document, members, without_garbage_collection
from treadle_curation.science.spans import without_trailing_spaces
from treadle_curation.science.world import WorldEntry

MOST_TREES = 200
DEEPEST = 20_000
MOST_CONTAINERS = 5_000_000
"""JSON lists and objects in one file. More would not fit in the memory that reading may take."""
_FRAMES_PER_NODE = 4
TREE_FORMATS = "Treadle, Loom, Loomsidian, MiniLoom, Exoloom or mikupad"


@without_garbage_collection()
def read_files(files: Sequence[tuple[str, bytes]]) -> list[Document]:
    """The trees in named files. Loom's side files of responses serve every Loom tree that comes with them."""
    contents = [(name, _parsed(name, content)) for name, content in files]
    responses = {key: each for _, data in contents if loom.is_responses(data) for key, each in members(data).items()}
    documents: list[Document] = []
    for name, data in contents:
        try:
            documents += [] if loom.is_responses(data) else _trees_in(PurePath(name).stem, data, responses)
        except Refused as refusal:
            raise Refused(f"{name}: {refusal}") from None
        if len(documents) > MOST_TREES or sum(len(each.records) for each in documents) > MOST_NODES:
            raise Refused(f"One import takes at most {MOST_TREES} trees and {MOST_NODES:,} nodes.")
    if not documents:
        raise Refused("There is no tree here. Loom's files of responses must come with the tree that they belong to.")
    for document in documents:
        document.title = document.clean(document.title).strip()[:100] or "Untitled"
    return documents


def read_lorebook(name: str, content: bytes) -> tuple[list[WorldEntry], list[tuple[str, int]]]:
    """Its entries, and a report of what was left out."""
    data, findings = _parsed(name, content), Counter[str]()
    if (entries := lorebooks.entries_in(data)) is None:
        kind = unsupported.name_by_content(data)
        raise Refused(
            f"{name} is {kind} with no lorebook in it." if kind else f"{name} is not a SillyTavern or NovelAI lorebook."
        )
    return lorebooks.convert(entries, findings), list((+findings).items())


def _trees_in(title: str, data: Any, responses: dict[str, Any]) -> list[Document]:
    if isinstance(data, str):
        document = Document(title, "plain text")
        text, trailing = without_trailing_spaces(data)
        document.add(None, "prompt", text).trailing = trailing
        return [document]
    if members(data).get("format") == native.FORMAT:
        return [native.read(data)]
    if miniloom.is_tree(data):
        return [miniloom.read(title, data)]
    if exoloom.is_tree(data):
        return [exoloom.read(title, data)]
    if mikupad.is_session(data):
        return [mikupad.read(title, data)]
    if kind := unsupported.name_by_content(data):
        raise Refused(f"It is {kind}, which Treadle does not read. Bring its text in a plain text file.")
    if loom.is_tree(data):
        return [loom.read(title, data, responses)]
    if notes := loomsidian.notes_in(title, data):
        return [loomsidian.read(name, note) for name, note in notes.items()]
    if lorebooks.entries_in(data) is not None:
        raise Refused("It is a lorebook, not a tree. Open a tree, and import it under World.")
    raise Refused(f"It is JSON, but not a tree from {TREE_FORMATS}.")


def _parsed(name: str, content: bytes) -> Any:
    """JSON's value, or plain text as a string."""
    if kind := unsupported.name_by_suffix(name):
        raise Refused(f"{name} is {kind}, which Treadle does not read. Export it as JSON or plain text.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise Refused(f"{name} is not UTF-8 or UTF-16 text. Save it as UTF-8 and try again.") from None
    if not text.strip():
        if "responses" in name.lower():
            return []
        raise Refused(f"{name} is empty.")
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json" or text.lstrip().startswith(("{", "[")):
        if text.count("{") + text.count("[") > MOST_CONTAINERS:
            raise Refused(f"{name} has over {MOST_CONTAINERS:,} lists and objects. Export a smaller part of it.", 413)
        try:
            return _json(text)
        except RecursionError:
            raise Refused(f"{name} is nested deeper than the limit of {DEEPEST:,} nodes.") from None
        except ValueError as error:
            if suffix not in (".txt", ".md"):
                raise Refused(f"{name} is not valid JSON: {error}.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        # A long path nests deeper than the C parser goes. Python's own frames need no C stack.
        decoder: Any = json.JSONDecoder()
        decoder.scan_once = py_make_scanner(decoder)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + DEEPEST * _FRAMES_PER_NODE)
        try:
            return decoder.decode(text)
        finally:
            sys.setrecursionlimit(limit)
