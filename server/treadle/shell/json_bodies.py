"""Parsing the API's JSON bodies."""

import json
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from treadle.errors import Refused
from treadle.text import checked

MAX_VALUES = 50_000
MAX_STRANGERS_VALUES = 1000


class JsonParser(Parser):
    """Refuses a body with too many values, or with characters that cannot be stored, so that no endpoint has to."""

    def parse_body(self, request: HttpRequest) -> Any:
        text = request.body.decode("utf-8-sig")
        limit = MAX_VALUES if request.user.is_authenticated else MAX_STRANGERS_VALUES
        if has_more_values(text, limit):
            raise Refused(f"The request has over {limit:,} values. Send fewer at a time.", 413)
        body = json.loads(text)
        _check_strings(body)
        return body


def has_more_values(text: str, limit: int) -> bool:
    """Whether JSON has over `limit` values and keys. It counts punctuation, which is far quicker than parsing."""
    parts = text.replace("\\\\", "").replace('\\"', "").split('"', 2 * limit + 1)
    outside_strings = "".join(parts[::2])
    return len(parts) > 2 * limit + 1 or sum(map(outside_strings.count, ",:[{")) > limit


def _check_strings(body: Any) -> None:
    pending = [body]
    while pending:
        match pending.pop():
            case str(text):
                checked(text)
            case list(items):
                pending += items
            case dict(members):
                pending += [*members, *members.values()]
