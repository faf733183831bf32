"""fastText's training format, in which words that start with `__label__` are labels."""

import re

from treadle_quotes.readers.sheets import SEVERAL, Sheet, Turn, speech_sheet

LABEL = re.compile(r"(?<!\S)__label__(\S+)(?:\s+,(?=\s))?")


def matches(head: list[str]) -> bool:
    lines = [*filter(str.strip, head)]
    return 2 * sum(bool(LABEL.search(line)) for line in lines) > len(lines)


def read(lines: list[str]) -> Sheet:
    return speech_sheet("fastText lines", map(_turn, filter(str.strip, lines)))


def _turn(line: str) -> Turn:
    return SEVERAL.join(sorted(label.rstrip(",") for label in LABEL.findall(line))), LABEL.sub("", line).strip()
