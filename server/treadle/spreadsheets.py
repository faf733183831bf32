"""Writing tables as CSV and XLSX, so that no text can run as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from treadle.errors import Refused

Rows = Iterable[Sequence[object]]

LONGEST_XLSX_CELL = 32_767
MOST_XLSX_ROWS = 1_048_576
# Apostrophes that a text already has in front count too, so that `unescape_cell` can undo every escape.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@])")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:[eE][+-]?[0-9]++)?%?")


def escape_cell(cell: object) -> object:
    """Put an apostrophe before a text that a spreadsheet would take for a formula. Numbers are left alone."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescape_cell(cell: str) -> str:
    """The text that `escape_cell` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_file(rows: Rows) -> bytes:
    """UTF-8 with a byte order mark, which Excel needs to recognise it."""
    file = io.StringIO()
    csv.writer(file).writerows(map(escape_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def xlsx_file(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook with these sheets. Each cell states its type, so texts need no apostrophe."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        shapes = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}
        formats = {kind: book.add_format({"num_format": shape}) for kind, shape in shapes.items()}
        for number, (title, rows) in enumerate(sheets.items(), 1):
            name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)[:31].strip("' ") or f"Sheet{number}"
            taken = name.lower() in {each.name.lower() for each in book.worksheets()}
            sheet = book.add_worksheet(f"{name[:24]} ({number})" if taken else name)
            for at, row in enumerate(rows):
                if at == MOST_XLSX_ROWS:
                    raise Refused(f"A sheet holds up to {MOST_XLSX_ROWS:,} rows. Download the CSV instead.", 413)
                for column, cell in enumerate(row):
                    _write(sheet, at, column, cell, formats)
    return file.getvalue()


def _write(sheet: Any, row: int, column: int, cell: object, formats: Mapping[type, Any]) -> None:
    if cell is None or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, int | float) and (abs(cell) < 10**15 if isinstance(cell, int) else math.isfinite(cell)):
        sheet.write_number(row, column, cell)  # A longer integer would lose digits, so it is written as text.
    elif type(cell) in formats:
        sheet.write_datetime(row, column, cell, formats[type(cell)])
    elif len(text := str(cell)) > LONGEST_XLSX_CELL:
        limit = f"{LONGEST_XLSX_CELL:,} characters that a workbook's cell holds"
        raise Refused(f"Row {row + 1} has a text longer than the {limit}. Download the CSV instead.", 413)
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a text into the file as markup. In pieces, it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
