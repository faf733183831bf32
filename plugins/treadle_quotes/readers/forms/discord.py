"""DiscordChatExporter's JSON and plain text. Its CSV is an ordinary table."""

import re
from collections.abc import Iterator
from typing import Any

from treadle_quotes.readers.forms.json_rows import objects_in
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

FORM = "a Discord chat"
RULE = "=" * 20
HEADING = re.compile(r"\[[^\]]{0,30}\d[:.]\d\d[^\]]{0,20}\] (.+?)(?: \(pinned\))?")
EXTRAS = {"{Attachments}", "{Embed}", "{Reactions}", "{Stickers}", "{Forwarded Message}"}
NOTICE = re.compile(r"Pinned a message\.|Joined the server\.|Started a (?:thread|call.*)\.|Changed the channel .*")


def read_json(document: Any) -> Sheet | None:
    messages = objects_in(document.get("messages") if isinstance(document, dict) else document)
    if not (
        messages and isinstance(messages[0].get("author"), dict) and {"content", "timestamp"} <= messages[0].keys()
    ):
        return None
    turns = (
        # Discord's own API numbers the two kinds of message that people write.
        (_name(each["author"]) if each.get("type", 0) in ("Default", "Reply", 0, 19) else None, each["content"] or "")
        for each in messages
    )
    return speech_sheet(FORM, turns)


def _name(author: dict[str, str]) -> str:
    return author.get("nickname") or author.get("name") or author.get("username") or ""


def matches(head: list[str]) -> bool:
    start = [*filter(str.strip, head)][:6]
    return any(line.startswith(RULE) for line in start) and any(line.startswith("Guild:") for line in start)


def read(lines: list[str]) -> Sheet:
    return speech_sheet(FORM, _turns(lines))


def _turns(lines: list[str]) -> Iterator[Turn]:
    speaker, said = None, list[str]()
    for line in [*map(str.rstrip, lines), RULE]:
        heading = HEADING.fullmatch(line)
        if not (heading or line in EXTRAS or line.startswith(RULE)):
            said.append(line)
            continue
        if text := "\n".join(said).strip():
            yield None if NOTICE.fullmatch(text) else speaker, text
        speaker, said = heading[1] if heading else None, []
