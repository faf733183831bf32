"""Lists in which each quote is followed by a dash and a name, on the same line or the next."""

import re
from collections.abc import Iterator

from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

SIGNED = re.compile(r"(?:^|(?<=[\s\"”.!?]))(?:[—–―~]|--?)\s?([^\W\d_][^—–―~\t;!?\"”]{0,50})$")


def matches(head: list[str]) -> bool:
    turns = list(_turns(head))
    names = [name for name, text in turns if name and text]
    signed = len(names) >= max(3, 0.8 * len(turns)) and 4 * len(names) >= sum(map(bool, head))
    return signed and len(set(names)) < len(names)


def read(lines: list[str]) -> Sheet:
    return speech_sheet("quotes followed by names", _turns(lines))


def _turns(lines: list[str]) -> Iterator[Turn]:
    pending: list[str] = []
    for line in [*map(str.strip, lines), ""]:
        signed = SIGNED.search(line, max(0, len(line) - 60))
        if signed and not signed[1][0].islower() and len(signed[1].split()) <= 5:
            if before := line[: signed.start()].strip():
                yield from (("", each) for each in pending)
            yield signed[1], _unquoted(before or "\n".join(pending))
            pending = []
        elif line:
            pending.append(line)
        elif pending:
            yield "", _unquoted("\n".join(pending))
            pending = []


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'["“][^"“”]+["”]', text) else text
