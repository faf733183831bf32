"""From a file to quotes, with an account of everything that is odd or left out."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from treadle.sdk.errors import Refused
from treadle_quotes.readers.columns import Note, Table, read_table

MOST_LABELS = 1000
LONGEST_LABEL = 200
LONGEST_TEXT = 200_000
MOST_CHARACTERS = 25_000_000
READ = 2000
"""A classifier reads this many characters of a text."""
RARE = 5
SHOWN = 5


@dataclass(frozen=True)
class Choices:
    """How to read a table. What is None is guessed."""

    text_column: str | None = None
    label_column: str | None = None
    """Blank for a table without labels."""
    header: bool | None = None
    leave_out: Sequence[str] = ()
    merge: bool = True
    """Whether labels that differ only by case or spaces are one label."""


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    header: bool
    text_column: str
    label_column: str
    sample: list[list[str]]
    rows: int
    labels: list[tuple[str, int]]
    """Each with its number of rows, those left out too."""
    notes: list[Note]
    problem: str
    """Why these choices cannot be used, or blank."""


@dataclass(frozen=True)
class Intake:
    preview: Preview
    texts: list[str]
    labels: list[str]
    """Blank for a row without one."""


def folded(text: str) -> str:
    """What duplicates and spellings of one label have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def preview(content: bytes, choices: Choices, known: Sequence[str] = ()) -> Preview:
    return _take(content, choices, known).preview


def take_in(content: bytes, choices: Choices, known: Sequence[str] = ()) -> Intake:
    """The quotes in a file. Labels take the spelling of those already `known`."""
    intake = _take(content, choices, known)
    if intake.preview.problem:
        raise Refused(intake.preview.problem)
    return intake


def texts_in(content: bytes, column: str | None, like: Preview | None = None) -> tuple[Table, list[str]]:
    """A table to classify, and the text of each of its rows. Its columns may be named `like` another table's."""
    names = [like.text_column, like.label_column] if like and like.header else []
    table = read_table(content, names=[column, *names])
    if len(table.columns) == 1 or not column:
        column = names[0] if names and names[0] in table.columns else table.guess_text()
    texts = table.cells(column)
    if problem := _oversize(texts, table.numbers):
        raise Refused(problem)
    return table, texts


def _take(content: bytes, choices: Choices, known: Sequence[str]) -> Intake:
    table = read_table(content, choices.header, [choices.text_column, choices.label_column])
    text_column = table.columns[table.index(choices.text_column or table.guess_text(choices.label_column))]
    label_column = table.guess_label(text_column) if choices.label_column is None else choices.label_column
    label_column = label_column and table.columns[table.index(label_column)]
    written = table.cells(label_column) if label_column else [""] * len(table.rows)
    spelling = _spellings(written, known) if choices.merge else {}
    rows = list(
        zip(table.numbers, table.cells(text_column), (spelling.get(each, each) for each in written), strict=True)
    )
    unwanted = set(choices.leave_out)
    kept = [(number, text, label) for number, text, label in rows if text and label not in unwanted]
    texts, labels = [text for _, text, _ in kept], [label for _, _, label in kept]
    counts = Counter(label for _, text, label in rows if text and label)

    if text_column == label_column:
        problem = "The text and the label must be different columns."
    elif not kept:
        problem = "No row is left. Choose another text column, or tick a label."
    else:
        problem = label_problem({*labels, *known}) or _oversize(texts, [number for number, _, _ in kept])
    notes = [
        *table.notes,
        _note("textless", "with no text, left out", (f"row {number}" for number, text, _ in rows if not text)),
        _note(
            "unticked",
            "with a label that you left out",
            (label for _, text, label in rows if text and label in unwanted),
        ),
        _note("spelling", _spelling_message(choices), _respelled(written, known)),
        *_oddities(texts, labels),
    ]
    summary = Preview(
        columns=table.columns,
        header=table.header,
        text_column=text_column,
        label_column=label_column,
        sample=[[cell[:200] for cell in row] for row in table.rows[:SHOWN]],
        rows=len(kept),
        labels=[(label[: LONGEST_LABEL + 1], count) for label, count in counts.most_common(2 * MOST_LABELS)],
        notes=[note for note in notes if note.count],
        problem=problem,
    )
    return Intake(summary, texts, labels)


def label_problem(labels: set[str]) -> str:
    if (count := len(labels - {""})) > MOST_LABELS:
        return f"That makes {count:,} different labels, and the limit is {MOST_LABELS:,}. Is it the right column?"
    if any(len(label) > LONGEST_LABEL for label in labels):
        return f"A label is over the limit of {LONGEST_LABEL} characters. Is it the right column?"
    return ""


def _oversize(texts: list[str], numbers: list[int]) -> str:
    for number, text in zip(numbers, texts, strict=True):
        if len(text) > LONGEST_TEXT:
            return f"The text in row {number} is over the limit of {LONGEST_TEXT:,} characters."
    if sum(map(len, texts)) > MOST_CHARACTERS:
        return f"The texts are over the limit of {MOST_CHARACTERS:,} characters in all."
    return ""


def _spellings(labels: list[str], known: Sequence[str]) -> dict[str, str]:
    """Each label's known spelling, else its commonest."""
    written = [label for label, _ in Counter(labels).most_common()]
    usual = {folded(label): label for label in reversed([*known, *written])}
    return {label: usual[folded(label)] for label in written if label not in known}


def _respelled(labels: list[str], known: Sequence[str]) -> Iterable[str]:
    usual = _spellings(labels, known)
    return (f"{label} / {usual[label]}" for label in labels if usual.get(label, label) != label)


def _spelling_message(choices: Choices) -> str:
    return f"with a label that differs only by case or spaces, {'merged' if choices.merge else 'kept apart'}"


def _oddities(texts: list[str], labels: list[str]) -> list[Note]:
    copies: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        copies[folded(text)].append(index)
    repeated = [rows for rows in copies.values() if len(rows) > 1]
    conflicting = [rows for rows in repeated if len({labels[row] for row in rows} - {""}) > 1]
    counts = Counter(labels)
    return [
        _note("duplicate", "repeating an earlier text, kept", (texts[row] for rows in repeated for row in rows[1:])),
        _note(
            "conflict",
            "with one text under different labels, kept",
            (texts[rows[0]] for rows in conflicting for _ in rows),
        ),
        _note(
            "rare",
            f"with a label seen under {RARE} times, kept",
            (each for each in labels if each and counts[each] < RARE),
        ),
        _note("long", f"over {READ:,} characters, judged by their start", (text for text in texts if len(text) > READ)),
        Note("unlabelled", counts[""], "with no label, kept for labelling", []),
    ]


def _note(kind: str, message: str, cases: Iterable[str]) -> Note:
    seen = Counter(case[:60] for case in cases)
    return Note(kind, seen.total(), message, list(seen)[:SHOWN])
