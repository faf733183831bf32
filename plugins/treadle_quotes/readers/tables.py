"""A file of any supported kind, as a grid of text."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from treadle.sdk.errors import Refused
from treadle.sdk.text import checked

MOST_BYTES = 50 * 2**20
MOST_UNPACKED = 200 * 2**20
MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_SHEETS = 50
MOST_CELLS = 5_000_000
HEAD = 20
"""The header is looked for among this many rows."""
SEPARATORS = [",", "\t", ";", "|"]
NO_SEPARATOR = "\x1f"
KINDS = "CSV, TSV, XLSX, JSON or JSON Lines"
FENCED = re.compile(r"\s*```\w*\r?\n(.*\n)```\s*", re.DOTALL)
"""As a table is copied from a chat."""
COMMENTS = re.compile(r"\A(?:\s*+(?://|#).*+)++")

Rows = list[list[str]]


@dataclass(frozen=True)
class Grid:
    rows: Rows
    """Empty ones too."""
    keyed: bool = False
    """Whether the first row is known to be a header."""
    elsewhere: int = 0
    """Rows on a workbook's other sheets."""


def read_grid(content: bytes) -> Grid:
    """Of a workbook, the sheet with the most rows."""
    if len(content) > MOST_BYTES:
        raise Refused(f"The file is over the limit of {MOST_BYTES >> 20} MB.", 413)
    if content.startswith(b"PK\x03\x04"):
        *others, rows = sorted([[], *reversed(_sheets(content))], key=_filled)
        return Grid(rows, elsewhere=sum(map(_filled, others)))
    text = _decoded(content)
    if fenced := FENCED.fullmatch(text):
        text = fenced[1]
    if (records := _records(COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text))) is None:
        return Grid(_bounded(_separated(text)))
    return Grid(_bounded(_tabulated(records)), keyed=bool(records) and isinstance(records[0], dict))


def _filled(rows: Rows) -> int:
    return sum(map(bool, rows))


def _bounded(rows: Iterable[Iterable[Any]]) -> Rows:
    grid: Rows = []
    cells = filled = 0
    for raw in rows:
        row = [_text(cell) for cell in raw]
        cells += len(row) or 1
        while row and not row[-1]:
            row.pop()
        filled += bool(row)
        _check_size(filled - HEAD, len(row), cells)
        grid.append(row)
    return grid


def _check_size(rows: int, columns: int, cells: int) -> None:
    limits = (rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"), (cells, MOST_CELLS, "cells")
    for count, most, what in limits:
        if count > most:
            raise Refused(f"The table is over the limit of {most:,} {what}.", 413)


def _text(cell: Any) -> str:
    match cell:
        case str():
            return checked(cell).replace("\r\n", "\n").strip()
        case None:
            return ""
        case float() if cell.is_integer():  # A workbook holds the label 3 as 3.0.
            return str(int(cell))
        case list() | dict():
            return checked(json.dumps(cell, ensure_ascii=False))
    return str(cell)


def _decoded(content: bytes) -> str:
    import chardet

    encoding = chardet.detect(content, max_bytes=MOST_BYTES)["encoding"]
    if encoding is None:
        raise Refused(f"The file is not a table. Save it as {KINDS}.")
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise Refused(f"The file's encoding cannot be read: {error}. Save it as UTF-8.") from error


def _sheets(content: bytes) -> list[Rows]:
    """The visible sheets. They are streamed, so a stray cell far away meets a limit before it takes memory."""
    from openpyxl import load_workbook

    sheets = []
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_UNPACKED:
            raise Refused(f"Unpacked, the workbook is over the limit of {MOST_UNPACKED >> 20} MB.", 413)
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        if len(book.worksheets) > MOST_SHEETS:
            raise Refused(f"The workbook is over the limit of {MOST_SHEETS} sheets.", 413)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some programs state them wrongly.
                sheets.append(_bounded(sheet.iter_rows(values_only=True)))
    except Refused:
        raise
    except Exception as error:  # A damaged workbook fails in any of the zip, XML and cell parsers.
        raise Refused(f"The file is not a workbook that can be read. Save it as {KINDS}.") from error
    return sheets


def _records(text: str) -> list[Any] | None:
    """The items of a JSON or JSON Lines file, or None for other text, which may start like "[Aside]"."""
    start = "".join(text.lstrip()[:200].split())
    if not start.startswith(('{"', "[{", '["', "[[", "[]", "{}")):
        return None
    values, decoder, at = [], json.JSONDecoder(), 0
    try:
        while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            _check_size(len(values) - HEAD, 0, 0)
    except (ValueError, RecursionError) as error:
        raise Refused(f"The file is not valid JSON: {error}.") from error
    return _unwrapped(values[0]) if len(values) == 1 else values


def _unwrapped(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    tables = [value for value in lists.values() if value and isinstance(value[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if tables or len(lists) == len(document):
        names = ", ".join(list(lists)[:5]) or "none"
        raise Refused(f'The JSON must hold one list of rows like {{"text": …, "label": …}}. Its lists are: {names}.')
    return [document]


def _tabulated(records: list[Any]) -> Iterator[list[Any]]:
    if not (records and isinstance(records[0], dict)):
        return (record if isinstance(record, list) else [record] for record in records)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | None):
            raise Refused(f"Item {number} of the JSON is not an object, as the first one is.")
    names = list(dict.fromkeys(name for record in records for name in record or ()))
    return chain([names], ([(record or {}).get(name) for name in names] for record in records))


def _separated(text: str) -> Iterator[list[str]]:
    csv.field_size_limit(MOST_BYTES)
    lines = io.StringIO(text, newline="").readlines()
    _check_size(0, 0, len(lines))
    separator, at = _separator(lines[:200]), 0
    while at < len(lines):
        following = map(lines.__getitem__, range(at, len(lines)))
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield next(reader)
            at += reader.line_num
        except csv.Error as error:
            # Quotation marks can be part of the text, as in: "Go," she said
            if separator in ",;" and lines[at].count('"') % 2:
                raise Refused(f"Line {at + 1} opens a quotation mark that it does not close.") from error
            yield lines[at].split(separator)
            at += 1


def _separator(lines: list[str]) -> str:
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    sample = "".join(lines)[:100_000]
    separator = max(SEPARATORS, key=lambda each: pattern_score(sample, SimpleDialect(each, '"', "")))
    rows = [row for row in csv.reader(lines, delimiter=separator) if row]
    widths = Counter(map(len, rows))
    regular = len(rows) > 1 and any(width > 1 and count >= 0.9 * len(rows) for width, count in widths.items())
    # In a plain list of sentences, commas come and go, and a space follows each.
    spaced = [cell.startswith(" ") for row in rows for cell in row[1:]]
    return separator if regular or 2 * sum(spaced) < len(spaced) else NO_SEPARATOR
