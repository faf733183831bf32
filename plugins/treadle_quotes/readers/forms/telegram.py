"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from typing import Any

from treadle_quotes.readers.forms.json_rows import Record, objects_in
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet


def read(document: Any) -> Sheet | None:
    if not isinstance(document, dict):
        return None
    listed = [document[key].get("list") for key in ("chats", "left_chats") if isinstance(document.get(key), dict)]
    chats = [document, *(chat for each in listed for chat in objects_in(each))]
    messages = [message for chat in chats for message in objects_in(chat.get("messages"))]
    if not any(message.get("type") == "message" and "from" in message for message in messages[:1000]):
        return None
    return speech_sheet("a Telegram chat", map(_turn, messages))


def _turn(message: Record) -> Turn:
    text = message.get("text") or ""
    if isinstance(text, list):  # Links and styled words are objects among the plain pieces.
        text = "".join(piece if isinstance(piece, str) else piece.get("text", "") for piece in text)
    if message.get("type") != "message" or "forwarded_from" in message:
        return None, text or message.get("action", "")
    return message.get("from") or str(message.get("from_id", "")), text  # A deleted account has no name.
