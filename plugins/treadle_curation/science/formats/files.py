"""Recognising the format of each uploaded file, and reading its trees."""

import json
import sys
from collections.abc import Sequence
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from pathlib import PurePath
from typing import Any

from treadle.sdk.errors import Refused
from treadle_curation.science.formats import loom, loomsidian, native
from treadle_curation.science.formats.records import MOST_NODES, Document, members, without_garbage_collection
from treadle_curation.science.spans import without_trailing_spaces

MOST_TREES = 200
DEEPEST = 20_000
MOST_CONTAINERS = 5_000_000
"""JSON lists and objects in one file. More would not fit in the memory that reading may take."""
_FRAMES_PER_NODE = 4


@without_garbage_collection()
def read_files(files: Sequence[tuple[str, bytes]]) -> list[Document]:
    """The trees in named files. Loom's side files of responses serve every Loom tree that comes with them."""
    contents = [(name, _parsed(name, content)) for name, content in files]
    responses = {key: each for _, data in contents if loom.is_responses(data) for key, each in data.items()}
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


def _trees_in(title: str, data: Any, responses: dict[str, Any]) -> list[Document]:
    if isinstance(data, str):
        document = Document(title, "plain text")
        text, trailing = without_trailing_spaces(data)
        document.add(None, "prompt", text).trailing = trailing
        return [document]
    if members(data).get("format") == native.FORMAT:
        return [native.read(data)]
    if loom.is_tree(data):
        return [loom.read(title, data, responses)]
    if notes := loomsidian.notes_in(title, data):
        return [loomsidian.read(name, note) for name, note in notes.items()]
    raise Refused("It is JSON, but not a tree from Treadle, Loom or Loomsidian.")


def _parsed(name: str, content: bytes) -> Any:
    """JSON's value, or plain text as a string."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise Refused(f"{name} is not UTF-8 or UTF-16 text. Save it as UTF-8 and try again.") from None
    if not text.strip():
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
