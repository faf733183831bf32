"""Making files of quotes, and reading them."""

import io
import zipfile

import openpyxl

from treadle_quotes.readers.files import File
from treadle_quotes.readers.intake import preview_quotes, read_quotes
from treadle_quotes.readers.previews import Choices


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Part {number}")
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def sheets_in(content):
    return {sheet.title: list(map(list, sheet.values)) for sheet in openpyxl.load_workbook(io.BytesIO(content))}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def files(*contents):
    return [File(f"file {at}", each.encode() if isinstance(each, str) else each) for at, each in enumerate(contents, 1)]


def read(*contents, **choices):
    intake = read_quotes(files(*contents), Choices(**choices))
    return list(zip(intake.texts, intake.labels, strict=True))


def preview(*contents, **choices):
    return preview_quotes(files(*contents), Choices(**choices))


def notes(*contents, **choices):
    return {note.kind: note.count for note in preview(*contents, **choices).notes}
