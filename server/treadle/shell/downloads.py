"""Files for people to download."""

import csv
from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(content: str | bytes, title: str, extension: str, content_type: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True)[:80] or 'treadle'}.{extension}"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_download(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    """A table that spreadsheets open as UTF-8, in which no text can pass for a formula."""
    response = download("\ufeff", title, "csv", "text/csv; charset=utf-8")
    csv.writer(response).writerows([_inert(cell) for cell in row] for row in [header, *rows])
    return response


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@")))
    return f"'{cell}" if risky else cell
