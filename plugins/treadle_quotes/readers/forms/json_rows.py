"""JSON and JSON Lines of any shape: the rows are found wherever they are nested."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from treadle.sdk.errors import Refused
from treadle_quotes.readers import limits
from treadle_quotes.readers.headers import HEAD
from treadle_quotes.readers.names import text_rank
from treadle_quotes.readers.sheets import Sheet, trimmed

COMMENTS = re.compile(r"(?:\s*+(?://|#).*+)*+\s*")
START = re.compile(r'\{\s*["}]|\[\s*[\[\]{"]')
GAP = re.compile(r"[\s,]*")
SAMPLE = 50

Record = dict[str, Any]


def matches(text: str) -> bool:
    """Whether the text is JSON. A first bracket does not settle that, since a script may start with "[Aside]"."""
    return bool(START.match(text, _after(COMMENTS, text, 0)))


def parse(text: str) -> Any:
    """The document, or a list of them for JSON Lines."""
    limits.check(text.count("{") + text.count("["), limits.MOST_CELLS // 2, "objects and lists")
    values, decoder, at = [], json.JSONDecoder(), _after(COMMENTS, text, 0)
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            limits.check(len(values), limits.MOST_LINES, "lines")
            at = _after(GAP, text, at)
    except (ValueError, RecursionError) as error:
        raise Refused(f"The file is not valid JSON: {error}.") from error
    return values[0] if len(values) == 1 else values


def read(document: Any) -> Sheet:
    if isinstance(document, list) and not _holds_records(document):
        limits.check(len(document) - HEAD, limits.MOST_ROWS, "rows")
        return Sheet("JSON", trimmed(item if isinstance(item, list) else [item] for item in document))
    return records_sheet("JSON", _rows(_records(document)))


def records_sheet(form: str, records: list[Record]) -> Sheet:
    """One row for each record. A nested object's fields become columns named like "author.name"."""
    limits.check(len(records), limits.MOST_ROWS, "rows")
    flat = [_flat(record) for record in records]
    names = list(dict.fromkeys(name for record in flat for name in record))
    limits.check(len(names), limits.MOST_COLUMNS, "columns")
    limits.check(len(names) * len(flat), limits.MOST_CELLS, "cells")
    return Sheet(form, trimmed([[*names], *(list(map(record.get, names)) for record in flat)]), keyed=True)


def objects_in(value: Any) -> list[Record]:
    """The items of a list if they are all objects, else none."""
    return value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else []


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _records(document: Any) -> list[Record]:
    """The outermost records. An object is one record, unless it holds columns or named groups."""
    if isinstance(document, list):
        return [item if isinstance(item, dict) else {"text": item} for item in _leaves(document)]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):  # pandas's "split"
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in document["data"]]
    groups = {name: value for name, value in document.items() if isinstance(value, list | dict) and value}
    if len(groups) > 1 and len(groups) == len(document) and len(set(map(len, groups.values()))) == 1:
        columns = [list(value.values()) if isinstance(value, dict) else value for value in groups.values()]
        if any(text_rank(name) > 1 for name in groups) and not any(map(_holds_records, columns)):
            return [dict(zip(groups, row, strict=True)) for row in zip(*columns, strict=True)]
    shapes = {name: _shape(value) for name, value in groups.items()}
    heaviest = max(groups, key=lambda name: _writing(groups[name]), default="")
    alike = [name for name in groups if shapes[name] == shapes[heaviest] or shapes[name] & shapes[heaviest] - {"id"}]
    if len(alike) > 1 and (len(alike) == len(groups) or len(alike) > 2 or shapes[alike[0]] == shapes[alike[1]]):
        found = [(name, groups[name]) for name in alike]
        return [{"group": name, **(group if isinstance(group, dict) else {"text": group})} for name, group in found]
    if isinstance(groups.get(heaviest), dict) and not any(text_rank(name) > 1 for name in document.keys() - groups):
        return _records(groups[heaviest])
    return [document]


def _rows(records: list[Record]) -> list[Record]:
    """Go down into the list that holds most of the records' writing, for as long as there is one."""
    limits.check(len(records), limits.MOST_LINES, "lines")
    writing: Counter[str] = Counter()
    sample = records[:: len(records) // SAMPLE + 1]
    for record in sample:
        writing.update({name: _writing(value) for name, value in record.items()})
    lists = {name for record in sample for name, value in record.items() if isinstance(value, list)}
    has_text = any(text_rank(name) > 1 and writing[name] for name in writing.keys() - lists) and len(records) > 1
    inner = max(writing, key=writing.__getitem__, default="")
    if inner not in lists or (has_text and not text_rank(inner)):
        return records
    rows = []
    for record in records:
        outer = {name: value for name, value in record.items() if not isinstance(value, list) and name != inner}
        for item in _leaves([record.get(inner)]):
            row = item if isinstance(item, dict) else {inner: item}
            rows.append(row | {f"outer {name}" if name in row else name: value for name, value in outer.items()})
            limits.check(len(rows), limits.MOST_ROWS, "rows")
    return _rows(rows)


def _leaves(items: list[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list):
            yield from _leaves(item)
        elif item is not None:
            yield item


def _holds_records(items: list[Any]) -> bool:
    return isinstance(next(_leaves(items), None), dict)


def _shape(value: Any) -> frozenset[str]:
    """The keys of an object, or of a list's first object."""
    first = next(_leaves([value]), None)
    return frozenset(first) if isinstance(first, dict) else frozenset()


def _writing(value: Any) -> float:
    """About how many characters of text a value holds. A string with no space, such as an id, counts for little."""
    if isinstance(value, str):
        return len(value) if " " in value or not value.isascii() else len(value) / 10
    if isinstance(value, list | dict) and value:
        some = list(islice(value.values() if isinstance(value, dict) else value, SAMPLE))
        return sum(map(_writing, some)) * len(value) / len(some)
    return 0


def _flat(record: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat
