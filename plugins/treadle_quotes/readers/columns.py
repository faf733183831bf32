"""Judging which columns hold the text and the label, by their contents and their names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from treadle.sdk.errors import Refused
from treadle_quotes.readers.names import BOOKKEEPING, label_rank, text_rank, words_of

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"\[?(?:[a-z]{{3,9}},? )?(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|\d{{4}}-\d\d|\d{{1,2}}:\d\d"
    rf"|\d{{1,2}}[ -]{MONTH}[ -]\d{{2,4}}|{MONTH} \d{{1,4}})(?:[\d\s:.,+\-/\]TZ]|[ap]\.? ?m|utc|gmt|st|nd|rd|th|at)*",
    re.IGNORECASE,
)
FLAG = re.compile(r"true|false|yes|no|[tfyn]", re.IGNORECASE)
NUMBER = re.compile(r"[-+−]?[\d.,]+(?:e[-+]?\d+)?%?", re.IGNORECASE)
CODE = re.compile(r"https?://\S+|(?=\D*\d)[\da-f-]{16,}|\[[\[{].*|\{.*", re.IGNORECASE | re.DOTALL)
SPEAKER_PREFIX = re.compile(r"[^:]{1,60}: ")

Sample = dict[str, list[str]]


@dataclass(frozen=True)
class Choice:
    column: str
    """The best guess, or blank if there is none."""
    candidates: list[str]
    """The columns to choose among if the guess is in doubt, else empty."""


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.filled))

    @cached_property
    def letters(self) -> float:
        """The mean number in a cell."""
        return fmean([sum(map(str.isalpha, cell)) for cell in self.filled] or [0])

    @cached_property
    def worded(self) -> bool:
        """Whether it holds words, as opposed to dates, flags, numbers or codes."""
        return self.letters > 0 and not any(self.is_all(pattern) for pattern in (DATE, FLAG, NUMBER, CODE))

    @property
    def repeats(self) -> bool:
        return self.distinct <= 0.8 * len(self.filled)

    @property
    def has_sentences(self) -> bool:
        return not self.repeats and fmean(len(cell.split()) for cell in self.filled) >= 4

    @property
    def writing(self) -> float:
        """The letters in a row, with repeated cells counted once."""
        return self.letters * self.distinct / len(self.cells)

    def is_all(self, pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(cell)) for cell in self.filled) > 0.8 * len(self.filled)


def are_dates(cells: list[str]) -> bool:
    return Column("", cells).is_all(DATE)


def choose_text(sample: Sample, label: str | None = None) -> Choice:
    """The column with the most writing. A telling name wins unless its column has far less."""
    columns = [Column(name, cells) for name, cells in sample.items() if name != label]
    worded = [each for each in columns if each.worded] or [each for each in columns if each.letters]
    if not worded:
        raise Refused("No column holds any words, so there is no text to classify.")
    worded.sort(key=lambda each: -each.writing)
    most = worded[0].writing
    named = [each for each in worded if text_rank(each.name) and (each.writing > most / 5 or not each.repeats)]
    unlike_labels = [each for each in worded if not label_rank(each.name) or each.has_sentences]
    varied = [each for each in unlike_labels if not each.repeats] or unlike_labels or worded
    likely = [each for each in worded if each in named or (each in varied and each.writing > varied[0].writing / 2)]
    likely = [each for each in likely if not any(_is_copy(each, other) for other in likely)] or likely
    return _best(likely, lambda each: text_rank(each.name), lambda *_: False)


def choose_label(sample: Sample, text: str) -> Choice:
    """A column whose few values repeat. Words beat numbers and flags, and dates count only under a telling name."""
    has_text = [bool(cell) for cell in sample[text]]
    columns = [
        Column(name, [cell for cell, wanted in zip(cells, has_text, strict=True) if wanted])
        for name, cells in sample.items()
        if name != text
    ]
    few_rows = sum(has_text) < 20
    likely = [each for each in columns if _could_be_labels(each, few_rows, alone=len(columns) == 1)]
    likely.sort(key=lambda each: (not each.worded, 2 * len(each.filled) < len(each.cells), each.distinct))

    def rank(each: Column) -> tuple[bool, int, bool, bool]:
        usable = each.distinct > 1 and not each.is_all(DATE) and (each.repeats or few_rows)
        named = label_rank(each.name)
        # A number or flag is the label only if its name says just that, as "label" does and "speaker_id" does not.
        return usable, named if each.worded or (named > 1 and named % 2) else 0, each.worded, each.repeats

    if not likely:
        return Choice("", [])
    choice = _best(likely, rank, _same_groups)
    best = next(each for each in likely if each.name == choice.column)
    # The chosen column's name may not suggest a label. It is then in doubt if it holds no words, or if another
    # candidate's name does suggest one.
    named = [each.name for each in likely if label_rank(each.name) > 1]
    if len(columns) > 1 and best.name not in named and (named or not best.worded):
        return Choice(best.name, [*(choice.candidates or [best.name]), *named])
    return choice


def _could_be_labels(column: Column, few_rows: bool, alone: bool) -> bool:
    if column.is_all(CODE):
        return False
    if label_rank(column.name) > 1:
        return True
    if column.is_all(DATE) or ((BOOKKEEPING - {"type"}).intersection(words_of(column.name)) and not column.repeats):
        return False
    return (column.distinct > 1 and column.repeats) or (column.worded and alone and few_rows)


def _best(
    likely: list[Column], rank: Callable[[Column], tuple[int, ...] | int], same: Callable[[Column, Column], bool]
) -> Choice:
    best = max(likely, key=rank)
    rivals = [each.name for each in likely if each is not best and rank(each) == rank(best) and not same(each, best)]
    return Choice(best.name, [best.name, *rivals] if rivals else [])


def _same_groups(one: Column, other: Column) -> bool:
    """Whether two columns split the rows alike, as a name and its id do."""
    return len(set(zip(one.cells, other.cells, strict=True))) == len(set(one.cells)) == len(set(other.cells))


def _is_copy(column: Column, original: Column) -> bool:
    """Whether a column is another with the speaker put in front, or with its capitals and punctuation taken out."""
    pairs = [pair for pair in zip(column.cells[:100], original.cells[:100], strict=True) if all(pair)]
    prefixed = sum(bool(SPEAKER_PREFIX.match(a)) and b[:40] in a and not a.startswith(b[:40]) for a, b in pairs)
    stripped = sum(a != b and a == a.lower() and _letters(a) == _letters(b) for a, b in pairs)
    return 2 * max(prefixed, stripped) > len(pairs)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))[:100]
