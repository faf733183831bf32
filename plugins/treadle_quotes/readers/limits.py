"""The limits on what is read."""

from treadle.sdk.errors import Refused

MOST_BYTES = 50 * 2**20
MOST_UNPACKED = 200 * 2**20
MOST_FILES = 5000
MOST_SHEETS = 50
MOST_LINES = 1_000_000
MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_CELLS = 5_000_000
MOST_LABELS = 1000
LONGEST_LABEL = 200
LONGEST_TEXT = 200_000
MOST_CHARACTERS = 25_000_000


def check(count: int, most: int, what: str) -> None:
    if count > most:
        raise Refused(f"The file is over the limit of {most:,} {what}.", 413)


def check_unpacked(size: int, most: int) -> None:
    if size > most:
        raise Refused(f"Unpacked, the file is over the limit of {most >> 20} MB.", 413)


def label_problem(labels: set[str]) -> str:
    """Why a classifier cannot have these labels, or blank."""
    if (count := len(labels - {""})) > MOST_LABELS:
        return f"That makes {count:,} different labels, and the limit is {MOST_LABELS:,}. Is it the right column?"
    if any(len(label) > LONGEST_LABEL for label in labels):
        return f"A label is over the limit of {LONGEST_LABEL} characters. Is it the right column?"
    return ""


def text_problem(texts: list[str]) -> str:
    """Why a classifier cannot take these texts, or blank."""
    if len(longest := max(texts, key=len, default="")) > LONGEST_TEXT:
        return f"The text that starts “{longest[:30]}” is over the limit of {LONGEST_TEXT:,} characters."
    if sum(map(len, texts)) > MOST_CHARACTERS:
        return f"The texts are over the limit of {MOST_CHARACTERS:,} characters in all."
    return ""
