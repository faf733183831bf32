"""Searching and exporting a classifier's quotes."""

import re
import unicodedata
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpResponse

from treadle.sdk.downloads import TableFormat, table_download
from treadle_quotes.labels.changes import labels_of, present_name
from treadle_quotes.labels.schemas import Filter
from treadle_quotes.models import Classifier, Quote

PAGE = 50


def page_of(classifier: Classifier, wanted: Filter) -> dict[str, Any]:
    quotes = _matching(classifier, wanted).annotate(guess=F("verdict__guess"))
    page = list(quotes[wanted.offset : wanted.offset + PAGE])
    if classifier.renames:
        known = labels_of(classifier)
        for quote in page:
            quote.guess = quote.guess and present_name(classifier, quote.guess, known)
    return {"total": quotes.count(), "quotes": page}


def export(classifier: Classifier, to: TableFormat, only: list[int] | None = None) -> HttpResponse:
    quotes = classifier.quotes.all() if only is None else classifier.quotes.filter(pk__in=only)
    return table_download(classifier.title, ["text", "label"], quotes.order_by("pk").values_list("text", "label"), to)


def _matching(classifier: Classifier, wanted: Filter) -> QuerySet[Quote]:
    quotes = classifier.quotes.select_related("verdict", "labelled_by").order_by("pk")
    if not wanted.search.isascii():
        quotes = quotes.filter(text__iregex=_any_case(wanted.search))
    elif wanted.search:
        quotes = quotes.filter(text__icontains=wanted.search)
    if wanted.guess is not None:
        return quotes.filter(verdict__held_out=True, verdict__guess=wanted.guess, verdict__label=wanted.label)
    if wanted.label is not None:
        quotes = quotes.filter(label=wanted.label)
    if wanted.suspect:
        # A label that a person gave or confirmed here is not questioned.
        quotes = quotes.filter(verdict__suspect=True, verdict__label=F("label"), labelled_by=None)
        return quotes.order_by("-verdict__confidence", "pk")
    return quotes


def _any_case(search: str) -> str:
    """A pattern that spells out each letter's cases and Unicode forms, since SQLite's LIKE folds only ASCII."""

    def either(letter: str) -> str:
        cases = {letter, letter.lower(), letter.upper(), letter.casefold(), letter.upper().lower()}
        spellings = cases | {unicodedata.normalize("NFD", each) for each in cases}
        return f"(?:{'|'.join(map(re.escape, sorted(spellings)))})"

    return "".join(re.escape(each) if each.isascii() else either(each) for each in unicodedata.normalize("NFC", search))
