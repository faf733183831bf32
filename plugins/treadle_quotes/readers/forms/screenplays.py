"""Scripts in which the speaker's name has a line of its own: Fountain, typed screenplays and plays."""

import re
from collections import Counter
from collections.abc import Iterator

from treadle_quotes.readers.forms import transcripts
from treadle_quotes.readers.forms.speakers import EXTENSION, HEADING, NAME, is_direction, is_name
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

CUE = re.compile(rf"(@?)\**({NAME}){EXTENSION}\**(?:\s+\d{{1,2}}:\d\d(?::\d\d)?)?\s*\^?")
COMMENTS = re.compile(r"/\*.{0,20000}?\*/|\[\[.{0,2000}?\]\]", re.DOTALL)
"""Fountain's boneyard and notes."""


def matches(head: list[str]) -> bool:
    names = [name for name, _ in _turns(head) if name]
    share, repeated = len(names) / max(1, sum(bool(line.strip()) for line in head)), len(names) - len(set(names))
    if len(set(names)) < 2 or len(names) <= sum(bool(transcripts.SPEECH.match(line.strip())) for line in head) / 2:
        return False
    if 2 * sum(map(str.isupper, names)) > len(names):
        return any(HEADING.match(line.strip()) for line in head) or (share > 0.05 and 3 * repeated >= len(names))
    return share > 0.2 and 2 * repeated >= len(names)


def read(lines: list[str]) -> Sheet:
    return speech_sheet("a script", _turns(lines))


def _turns(lines: list[str]) -> Iterator[Turn]:
    lines = COMMENTS.sub("", "\n".join(lines)).split("\n")
    speaker, said, indent = None, list[str](), 0
    for line, cue in zip(lines, _cues(lines), strict=True):
        text, depth = line.strip(), len(line) - len(line.lstrip())
        # A speech ends at a blank line, a heading, or action that is indented less than the speech.
        ends = (bool(said) and (not text or depth < indent - 3)) or bool(HEADING.match(text))
        if cue or ends:
            if said:
                yield speaker, " ".join(said) if indent else "\n".join(said)
            speaker, said = cue, []
            if cue:
                continue
        if text and speaker and not is_direction(text):
            indent = indent if said else depth
            said.append(text.removeprefix("~"))
        elif text:
            yield None, text
    if said:
        yield speaker, " ".join(said) if indent else "\n".join(said)


def _cues(lines: list[str]) -> list[str | None]:
    """The speaker that each line names, if any."""
    texts = ["", *(line.strip() for line in lines), ""]
    found = {
        at: (cue[2].removesuffix("."), bool(cue[1]), text)
        for at, text in enumerate(texts)
        if len(text) < 120 and (cue := CUE.fullmatch(text)) and not HEADING.match(text) and is_name(cue[2])
    }
    counts = Counter(name for name, _, _ in found.values())
    capitals = 3 * sum(count for name, count in counts.items() if name.isupper()) > counts.total()
    spaced = 2 * sum(not texts[at - 1] for at in found) > len(found)
    cues: list[str | None] = [None] * len(texts)
    for at, (name, forced, text) in found.items():
        fits = name.isupper() if capitals else not (name.islower() or text.endswith("."))
        opens_block = not texts[at - 1]
        placed = (opens_block or not spaced) if counts[name] > 1 else opens_block and bool(texts[at + 1]) and spaced
        if forced or (fits and placed and not cues[at - 1]):
            cues[at] = name
    return cues[1:-1]
