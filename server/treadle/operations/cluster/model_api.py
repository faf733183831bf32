"""The HTTP API through which a worker's models are called.

A call is `POST /FUNCTION` with `["arguments", […]]`. The answer is JSON Lines: `["item", …]` for each report
of a draw, then `["done", result]` or `["failed", [message, status]]`. Blank lines show that both ends are still there.
"""

import json
from functools import cache
from typing import Any, NamedTuple

from django.utils.crypto import salted_hmac
from pydantic import ConfigDict, TypeAdapter
from typing_extensions import TypedDict

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import (
    Alternative,
    Draw,
    Facts,
    Growth,
    Healing,
    Message,
    Peek,
    Piece,
    Score,
    Scores,
)

KEEPALIVE_SECONDS = 0.1
_JSON = ConfigDict(
    ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants", revalidate_instances="always"
)


class Status(TypedDict):
    weights: Weights
    facts: Facts


class Types(NamedTuple):
    arguments: Any
    done: Any
    item: Any = None
    failed: Any = tuple[str, int]


FUNCTIONS = {
    "facts": Types(tuple[Weights], Facts),
    "encode": Types(tuple[Weights, str, bool], list[Piece]),
    "decode": Types(tuple[Weights, list[int]], str),
    "chat_context": Types(tuple[Weights, list[Message]], list[int]),
    "read": Types(tuple[Weights, list[Score | Peek], bool], list[Scores | list[tuple[Alternative, ...]]]),
    "draw": Types(tuple[Weights, Draw, bool], None, item=list[Growth]),
    "draw_ahead": Types(tuple[Weights, list[Draw]], None),
    "heal": Types(tuple[Weights, list[int], bool], Healing | None),
    "prepare": Types(tuple[Weights], None),
    "embed": Types(tuple[Weights, list[str]], list[list[float]]),
    "unload": Types(tuple[Weights], None),
    "status": Types(tuple[()], list[Status]),
}


def authorization() -> str:
    return f"Bearer {salted_hmac('treadle.workers', '', algorithm='sha256').hexdigest()}"


def encode(function: str, part: str, value: Any) -> bytes:
    """One line. `part` is a field of `Types`."""
    adapter = _adapter(function, part)
    return adapter.dump_json(adapter.validate_python((part, value))) + b"\n"


def decode(function: str, line: str | bytes) -> tuple[str, Any]:
    part = json.loads(line)[0]
    return _adapter(function, part).validate_json(line)


@cache
def _adapter(function: str, part: str) -> TypeAdapter[tuple[str, Any]]:
    kind = FUNCTIONS[function]._asdict()[part]
    return TypeAdapter(tuple[str, kind], config=_JSON)  # type: ignore[valid-type]
