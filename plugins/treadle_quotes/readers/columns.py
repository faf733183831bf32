"""Finding a grid's header, and guessing which columns hold the text and the label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from treadle.sdk.errors import Refused
from treadle_quotes.readers.tables import HEAD, MOST_ROWS, read_grid

TEXT_NAMES = "text quote quotation dialogue dialog utterance sentence speech message content body review tweet line"
LABEL_NAMES = "label speaker character author who class category intent culture sentiment tag topic person name"
SAMPLE = 2000


@dataclass(frozen=True)
class Note:
    """Something odd about `count` rows."""

    kind: str
    count: int
    message: str
    examples: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    """Each as wide as `columns`."""
    numbers: list[int]
    """Where each row is in the file, counting from 1."""
    header: bool
    notes: list[Note]

    def index(self, name: str) -> int:
        for fold in str, _folded:
            if fold(name) in (names := [fold(column) for column in self.columns]):
                return names.index(fold(name))
        raise Refused(f"There is no column called {name!r}. The columns are: {', '.join(self.columns)}.")

    def cells(self, name: str) -> list[str]:
        index = self.index(name)
        return [row[index] for row in self.rows]

    def guess_text(self, besides: str | None = None) -> str:
        """A column with a telling name, else the one with the most writing."""
        choices = [name for name in self.columns if not besides or name != self.columns[self.index(besides)]]
        writing = {name: fmean(sum(map(str.isalpha, cell[:200])) for cell in self._sample(name)) for name in choices}
        worded = [name for name in choices if writing[name]]
        if not worded:
            raise Refused("No column holds any words, so there is no text to classify.")
        return _named(worded, TEXT_NAMES) or max(
            worded, key=lambda name: (not _named([name], LABEL_NAMES), writing[name])
        )

    def guess_label(self, text: str) -> str:
        """A column with a telling name, else a full one whose values repeat most, or "" if none is like a label."""
        choices = [name for name in self.columns if name != self.columns[self.index(text)]]
        kinds = {name: len(set(self._sample(name)) - {""}) for name in choices}
        repeating = [name for name in choices if 1 < kinds[name] <= 0.8 * len(self._sample(name))]
        worded = [name for name in choices if any(map(str.isalpha, "".join(self._sample(name))))]
        likely = [name for name in repeating if name in worded] or repeating or (worded if len(choices) == 1 else [])
        asks_who = [name for name in likely if _folded(name).startswith("who ")]
        sparse = {name: self._sample(name).count("") > len(self._sample(name)) / 2 for name in likely}
        best = min(asks_who or likely, key=lambda name: (sparse[name], kinds[name]), default="")
        return _named(choices, LABEL_NAMES) or best

    def _sample(self, name: str) -> list[str]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows[:: len(self.rows) // SAMPLE + 1]]


def read_table(content: bytes, header: bool | None = None, names: Sequence[str | None] = ()) -> Table:
    """Whether there is a `header` is guessed unless given. `names` are columns that the user has asked for."""
    grid = read_grid(content)
    filled = [(number, row) for number, row in enumerate(grid.rows, 1) if row]
    if not filled:
        raise Refused("The file has no rows.")
    start = 0 if grid.keyed else _header_row([row for _, row in filled[:200]], [name for name in names if name], header)
    title, body = ([], filled) if start is None else (filled[start][1], filled[start + 1 :])
    if not body:
        raise Refused("The table has a header and no rows.")
    if len(body) > MOST_ROWS:
        raise Refused(f"The table is over the limit of {MOST_ROWS:,} rows.", 413)
    width = len(title) or max(len(row) for _, row in body)
    if wide := [number for number, row in body if len(row) > width]:
        if len(wide) < len(body) or width == 1:
            raise Refused(
                f"Row {wide[0]} has more cells than the header's {width}. "
                "Put quotation marks around a text that holds the separator, or name every column."
            )
        width = max(len(row) for _, row in body)
    notes = [
        Note("title", start or 0, "above the header, left out", []),
        Note("sheets", grid.elsewhere, "on smaller sheets, left out", []),
        Note("empty", len(grid.rows) - len(filled), "with nothing in, left out", []),
    ]
    return Table(
        columns=_distinct(title + [""] * (width - len(title))),
        rows=[row + [""] * (width - len(row)) for _, row in body],
        numbers=[number for number, _ in body],
        header=start is not None,
        notes=[note for note in notes if note.count],
    )


def _header_row(rows: list[list[str]], names: list[str], header: bool | None) -> int | None:
    if header is False:
        return None
    width = Counter(map(len, rows)).most_common(1)[0][0]
    full = next(index for index, row in enumerate(rows) if len(row) >= min(width, 2))
    telling = set(map(_folded, [*names, *TEXT_NAMES.split(), *LABEL_NAMES.split()]))
    for index, row in enumerate(rows[:HEAD]):
        hits = sum(_folded(cell) in telling and not _repeats(rows[index:], at) for at, cell in enumerate(row))
        if len(row) >= width and hits > (index > full and width > 1) and (width > 1 or index < 4):
            return index
    if header:
        return full
    # A header's cells are like names, and none comes again further down its column, as a label would.
    columns = range(len(rows[full]))
    repeating = [at for at in columns if any(_repeats(rows[row:], at) for row in range(full + 1, len(rows[:HEAD])))]
    named = _like_names(rows[full], rows[full + 1 : HEAD], telling)
    return full if named and repeating and not any(_repeats(rows[full:], at) for at in columns) else None


def _like_names(row: list[str], below: list[list[str]], telling: set[str]) -> bool:
    """Longer names, such as a form's questions, show by their telling words or by standing above numbers."""
    if all(len(cell.split()) <= 3 and not re.search(r"[.!?,]$|^\d+$", cell) for cell in row):
        return True
    words = [[_folded(word.rstrip("?:")) for word in cell.split()] for cell in row]
    if any(len(each) > 8 for each in words):
        return False
    above_numbers = (
        cell and not re.search(r"\d", cell) and all("".join(other[at : at + 1])[:1].isdigit() for other in below)
        for at, cell in enumerate(row)
    )
    return any(above_numbers) or sum(not telling.isdisjoint(each) for each in words) > 1


def _repeats(rows: list[list[str]], at: int) -> bool:
    cell = rows[0][at : at + 1]
    return any(cell) and any(row[at : at + 1] == cell and row != rows[0] for row in rows[1:])


def _folded(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.strip().casefold())).removesuffix("s")


def _named(columns: list[str], names: str) -> str:
    """A whole name beats a last word, as in "Review text"."""
    for part in _folded, lambda column: _folded(column).rpartition(" ")[2]:
        for name in names.split():
            for column in columns:
                if part(column) == _folded(name):
                    return column
    return ""


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for number, name in enumerate(names, 1):
        name = name or f"Column {number}"
        while name in distinct:
            name += f" ({number})"
        distinct.append(name)
    return distinct
