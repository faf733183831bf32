"""Finding the row that names a sheet's columns."""

import re
from collections import Counter
from collections.abc import Collection

from treadle_quotes.readers.names import TELLING, is_telling, plain, words_of

HEAD = 20
"""The header is looked for among this many rows."""


def header_row(rows: list[list[str]], asked: Collection[str], header: bool | None) -> int | None:
    """The header's place among `rows`, or None. `asked` are names that the user gave. If `header` is None, guess."""
    if header is False:
        return None
    width = Counter(map(len, rows)).most_common(1)[0][0]
    enough = min(width, max(2, width / 2))  # A title, or a row that groups the columns, has few cells filled.
    first_full = next((index for index, row in enumerate(rows) if sum(map(bool, row)) >= enough), 0)
    wanted = set(map(plain, asked))
    for index, row in enumerate(rows[:HEAD]):
        hits = sum(
            (is_telling(cell) or plain(cell) in wanted) and not _repeats(rows[index:], at)
            for at, cell in enumerate(row)
        )
        # Below the first full row, one telling word could be chance, so it takes two.
        needed = 2 if len(row) < width or (index > first_full and width > 1) else 1
        if hits >= needed and (width > 1 or index < 4):
            return index
    if header:
        return first_full
    # A header's cells look like names, and none comes again further down its column, as a label would.
    columns, below = range(len(rows[first_full])), range(first_full + 1, len(rows[:HEAD]))
    has_labels = any(_repeats(rows[row:], at) for at in columns for row in below)
    named = _like_names(rows[first_full], rows[first_full + 1 : HEAD])
    return first_full if named and has_labels and not any(_repeats(rows[first_full:], at) for at in columns) else None


def column_names(header: list[str], width: int) -> list[str]:
    """One name for each column, all different."""
    names: list[str] = []
    for number, cell in enumerate(header + [""] * (width - len(header)), 1):
        name = cell[:200] or f"Column {number}"
        while name in names:
            name += f" ({number})"
        names.append(name)
    return names


def _like_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether cells look like column names.

    Short cells do. Longer ones, such as a form's questions, do only if they have a usual column word or there are
    numbers below them.
    """
    if all(len(cell.split()) <= 3 and not re.search(r"[.!?,]$|^\d+$", cell) for cell in row):
        return True
    words = [words_of(cell) for cell in row]
    if any(len(each) > 8 for each in words):
        return False
    above_numbers = (
        cell and not re.search(r"\d", cell) and all("".join(other[at : at + 1])[:1].isdigit() for other in below)
        for at, cell in enumerate(row)
    )
    return any(above_numbers) or sum(not TELLING.isdisjoint(each) for each in words) > 1


def _repeats(rows: list[list[str]], at: int) -> bool:
    """Whether the first row's cell comes again in its column."""
    cell = rows[0][at : at + 1]
    return any(cell) and any(row[at : at + 1] == cell and row != rows[0] for row in rows[1:])
