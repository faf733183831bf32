"""Transcripts in which each speech starts with "NAME:", and plays in which it starts with "NAME."."""

import re
from collections import Counter
from collections.abc import Iterator

from treadle_quotes.readers.forms.speakers import EXTENSION, HEADING, NAME, is_direction, is_name
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

TIME = r"(?:[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?\s*(?:- )?)?"
SPEECH = re.compile(
    rf"(?:[->]+ ?|\d+[.)] )?{TIME}(?:[*_]*({NAME}){EXTENSION}[*_]*\s?(?::(?!//|\d)|：)[*_]*"
    rf"|<[@+ ]?({NAME})>\s|([A-Z]{{3,20}}(?: [A-Z]{{2,20}}){{0,2}})\.\s)\s*(.*)"
)


def matches(head: list[str]) -> bool:
    names = [name for name, text in _turns(head) if name and text]
    share, repeated = len(names) / max(1, sum(bool(line.strip()) for line in head)), len(names) - len(set(names))
    return len(set(names)) > 1 and (share > 0.75 or (share > 0.4 and repeated > 0) or (share > 0.1 and repeated > 5))


def read(lines: list[str]) -> Sheet:
    return speech_sheet("a transcript", _turns(lines))


def _turns(lines: list[str]) -> Iterator[Turn]:
    lines = [line.strip() for line in lines]
    starts = [None if HEADING.match(line) else SPEECH.match(line) for line in lines]
    names = [start and (start[1] or start[2] or start[3]) for start in starts]
    speakers = _speakers(Counter(filter(None, names)))
    speaker, said = None, list[str]()
    for line, start, name in zip(lines, starts, names, strict=True):
        opens = name in speakers
        if speaker and not opens and (line or not said) and not is_direction(line):
            said += [line] if line else []
            continue
        if speaker and not opens and not said:  # A direction between a name and its speech.
            yield None, line
            continue
        if said:
            yield speaker, "\n".join(said)
        said = [start[4]] if opens and start and start[4] else []
        speaker = name if opens else None
        if line and not opens:
            yield None, line
    if said:
        yield speaker, "\n".join(said)


def _speakers(counts: Counter[str]) -> set[str]:
    """Find the speakers. If names are in capitals, a lower-case word before a colon is taken as speech."""
    capitals = sum(count for name, count in counts.items() if name.isupper()) > 0.8 * counts.total()
    return {
        name
        for name, count in counts.items()
        if is_name(name) and (not capitals or count > 1 or name.upper() in counts or name[-2:].isupper())
    }
