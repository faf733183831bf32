"""Slack's export: a zip with `users.json`, and a file for each day of each channel."""

import html
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from treadle_quotes.readers.forms.json_rows import Record, objects_in
from treadle_quotes.readers.sheets import Sheet, Turn, speech_sheet

MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
WRITTEN = (None, "thread_broadcast", "me_message", "file_share")
"""The subtypes of the messages that people write."""
FORM = "a Slack export"


def people_in(files: Iterable[tuple[str, bytes]]) -> dict[str, str]:
    """Each user's name by their id, if one of the files is Slack's list of users."""
    for name, content in files:
        if name.rpartition("/")[2] == "users.json":
            with suppress(ValueError, KeyError, AttributeError, TypeError, RecursionError):
                return {user["id"]: _name(user["profile"]) or user["name"] for user in json.loads(content)}
    return {}


def read(document: Any, people: dict[str, str]) -> Sheet | None:
    messages = objects_in(document.get("messages") if isinstance(document, dict) else document)
    if messages and messages[0].get("type") == "message" and "ts" in messages[0]:
        profiles = {each.get("user", ""): _name(each["user_profile"]) for each in messages if each.get("user_profile")}
        names = profiles | people
        return speech_sheet(FORM, (_turn(message, names) for message in messages))
    # The lists of users and channels hold no quotes, however long they are.
    if messages and ({"id", "profile"} <= messages[0].keys() or {"id", "created", "members"} <= messages[0].keys()):
        return speech_sheet(FORM, [])
    return None


def _name(profile: Record) -> str:
    return str(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _turn(message: Record, names: dict[str, str]) -> Turn:
    def shown(markup: re.Match[str]) -> str:
        sign, target, title = markup.groups()
        return f"{sign.replace('!', '@')}{title or names.get(target, target)}"

    text, user = html.unescape(MARKUP.sub(shown, message.get("text") or "")), message.get("user", "")
    return (names.get(user) or user) if message.get("subtype") in WRITTEN else None, text
