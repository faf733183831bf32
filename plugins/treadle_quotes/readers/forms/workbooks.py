"""Excel and OpenDocument workbooks."""

import io
import zipfile

from treadle.sdk.errors import Refused
from treadle_quotes.readers import limits
from treadle_quotes.readers.sheets import Sheet, trimmed

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
FAR_CELL = f"A sheet is over the limit of {limits.MOST_CELLS:,} cells. Is there a stray cell far from the table?"
PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def matches(content: bytes) -> bool:
    if content.startswith(b"PK\x03\x04") and zipfile.is_zipfile(io.BytesIO(content)):
        return not PARTS.isdisjoint(zipfile.ZipFile(io.BytesIO(content)).namelist())
    return content.startswith(OLD_EXCEL)


def read(content: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets, cells, characters = [], 0, 0
    try:
        if not content.startswith(OLD_EXCEL):
            _measure(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        limits.check(len(book.sheets_metadata), limits.MOST_SHEETS, "sheets")
        for about in (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            found = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = found.end or (0, 0)
            limits.check(last_column + 1, limits.MOST_COLUMNS, "columns")
            limits.check(cells := cells + (last_row + 1) * (last_column + 1), limits.MOST_CELLS, "cells")
            rows = trimmed(found.to_python(skip_empty_area=False))
            # A workbook stores a repeated text once, so its size does not bound what it holds.
            characters += sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
            limits.check_unpacked(characters, limits.MOST_UNPACKED)
            sheets.append(Sheet("a workbook", rows, about.name, hidden=about.visible != SheetVisibleEnum.Visible))
    except (Refused, MemoryError):
        raise
    except Exception as error:  # A damaged workbook fails in any of the zip, XML and cell parsers.
        if str(error).startswith("Cell limit exceeded"):
            raise Refused(FAR_CELL, 413) from error
        raise Refused("The workbook is damaged, or needs a password. Save it again as XLSX or CSV.") from error
    return sheets


def _measure(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that is too large by counting its tags, which is far quicker than parsing them."""
    limits.check_unpacked(sum(part.file_size for part in archive.infolist()), limits.MOST_UNPACKED)
    cells = tags = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            while part.filename.endswith(".xml") and (chunk := file.read(2**20)):
                limits.check(cells := cells + chunk.count(b"</c>"), limits.MOST_CELLS, "cells")
                limits.check((tags := tags + chunk.count(b"<")) // 6, limits.MOST_CELLS, "cells")
