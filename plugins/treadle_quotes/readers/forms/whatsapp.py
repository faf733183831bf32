"""WhatsApp's text export, from Android or iOS, in any locale."""

import re
from collections.abc import Iterator

from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

LEFT_TO_RIGHT = "\u200e"
"""iOS puts this mark before whatever a person did not type, in every language."""
MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
DATE = r"\d{1,4}[./\-年년]\s?\d{1,2}[./\-月월]\s?\d{1,4}"
TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
# Between and after them come commas, "klo", "à", "p. m.", "下午" and the like.
STAMP = rf"(?:{DATE}[^\d\[\]]{{1,12}}{TIME}|{TIME}[^\d\[\]]{{1,12}}{DATE})[^\d\[\]:]{{0,16}}?"
START = re.compile(rf"[\u200e\u200f\ufeff]*(?:\[{STAMP}\]\s|{STAMP}\s[-–]\s|{DATE},? {TIME}(?:\s[AP]M)?:\s)(.*)")
MESSAGE = re.compile(r'([^:"“„«]{1,80}?)\s?[:：](?:\s(.*)|$)', re.DOTALL)
EDITED = re.compile(r"\s\u200e?<[^\W\d][^<>]{5,50}\s[^<>]{3,20}>$")
NOT_TYPED = re.compile(
    r"<[^\W\d][^<>]{2,80}>|null|\S+\.\w{3,4} \([^()]+\)|(?:image|video|audio|sticker|GIF|document) omitted|POLL:.*"
    r"|Missed (?:voice|video) call|Waiting for this message.*|location: https://\S+"
    r"|Messages and calls are end-to-end encrypted.*"
    r"|(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje|Ce message a été supprimé"
    r"|Vous avez supprimé ce message|Mensagem apagada|Esta mensagem foi apagada|Questo messaggio è stato eliminato"
    r"|Hai eliminato questo messaggio|Dit bericht is verwijderd)\.?",
    re.DOTALL,
)
ATTACHMENT = re.compile(r"\u200e?[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()]+\)\n")


def matches(head: list[str]) -> bool:
    lines = [*filter(str.strip, head)]
    starts = [found[1] for found in map(START.match, lines) if found]
    return any(map(START.match, lines[:5])) and 2 * sum(bool(MESSAGE.match(each)) for each in starts) >= len(starts)


def read(lines: list[str]) -> Sheet:
    return speech_sheet("a WhatsApp chat", map(_turn, _entries(lines)))


def _entries(lines: list[str]) -> Iterator[str]:
    """What follows each time stamp. A message may run over several lines."""
    entry = [LEFT_TO_RIGHT]
    for line in lines:
        if start := START.match(line):
            if (text := "\n".join(entry).strip()) != LEFT_TO_RIGHT:
                yield text
            entry = [start[1]]
        else:
            entry.append(line)
    yield "\n".join(entry).strip()


def _turn(entry: str) -> Turn:
    message = MESSAGE.match(entry)
    if not message or "\n" in message[1]:
        return None, MARKS.sub("", entry).strip()
    said = (message[2] or "").strip()
    if caption := ATTACHMENT.match(said):
        said = said[caption.end() :]
    if said.endswith(">"):
        said = EDITED.sub("", said)
    is_document = " • " in said and LEFT_TO_RIGHT in said
    typed = not (said.startswith(LEFT_TO_RIGHT) or is_document or NOT_TYPED.fullmatch(said))
    # A tilde marks a person who is not among the phone's contacts.
    return MARKS.sub("", message[1]).lstrip("~").strip() if typed else None, MARKS.sub("", said)
