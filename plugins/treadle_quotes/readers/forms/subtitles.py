"""SubRip, WebVTT and SubStation Alpha subtitles."""

import html
import re
from collections.abc import Iterator

from treadle.sdk.errors import Refused
from treadle_quotes.readers.forms.speakers import DIRECTION, EXTENSION, NAME, is_name
from treadle_quotes.readers.limits import MOST_ROWS, check
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

TIMING = re.compile(r"\s*(?:\d+:)?\d+:\d\d[,.]\d+\s*-->")
VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^<>]+)>")
NAMED = re.compile(rf"({NAME}){EXTENSION}:(?:\s+|$)|[\[(]([A-Z][\w'’. \-]{{0,30}})[\])]:?\s+(?=\S)")
TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{[^{}]*\}")
DASH = re.compile(r"(?:[-–—]|>>)\s*")


def matches(head: list[str]) -> bool:
    start = [line.strip() for line in head if line.strip()][:6]
    return any(line.startswith(("WEBVTT", "[Script Info]")) or TIMING.match(line) for line in start)


def read(lines: list[str]) -> Sheet:
    from pysubs2 import Pysubs2Error, SSAFile

    text = "\n".join(lines)
    check(text.count("-->") + text.count("\nDialogue:"), MOST_ROWS, "rows")
    form = None if "[Script Info]" in text[:1000] else "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    try:
        events = SSAFile.from_string(text, form, keep_html_tags=True)
    except (Pysubs2Error, ValueError, KeyError, IndexError) as error:
        raise Refused(f"The subtitles cannot be read: {error}") from error
    spoken = (event for event in events if not event.is_comment and not ("\\p" in event.text and event.is_drawing))
    return speech_sheet("subtitles", (turn for event in spoken for turn in _turns(event.name, event.text)))


def _turns(speaker: str, cue: str) -> Iterator[Turn]:
    """A cue may hold several speakers, each on a line that starts with a name or a dash."""
    # After a blank line come WebVTT's notes and the next cue's identifier, which pysubs2 leaves in.
    lines = cue.partition("\\N\\N")[0].replace("\\h", " ").replace("\\n", "\\N").replace("</v><v", "\\N<v")
    said: list[str] = []
    for marked in lines.split("\\N"):
        line, name = html.unescape(TAG.sub("", marked)).strip(), None
        if dash := DASH.match(line):
            line, name = line[dash.end() :], "" if said else speaker
        if voice := VOICE.search(marked):
            name = voice[1].strip()
        elif (said or not speaker) and (named := NAMED.match(line)) and is_name(named[1] or named[2]):
            line, name = line[named.end() :], named[1] or named[2]
        if name is not None:
            if said:
                yield speaker, " ".join(said)
            speaker, said = name, []
        if DIRECTION.fullmatch(line):
            yield None, line
        elif line:
            said.append(line)
    if said:
        yield speaker, " ".join(said)
