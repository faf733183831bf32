"""What a server wrote, in the same form for every protocol."""

from typing import Any, NamedTuple

from treadle.backends.engine.requests import Finish
from treadle.backends.remote.endpoint import Tokens

OUT_OF_TOKENS = ("length", "max_tokens")
REFUSALS = ("refusal", "content_filter")


class Output(NamedTuple):
    """A whole reply, or one event of a stream."""

    text: str
    reason: str | None = None
    """Why it ended, in the server's own word."""
    tokens: Tokens | None = None


class Chunk(NamedTuple):
    """What one draft gained."""

    draft: int
    text: str
    finish: Finish | None = None
    tokens: Tokens | None = None
    """What the whole draft is billed for, once the server has said."""


def usage_of(answer: dict[str, Any]) -> Tokens | None:
    """The counts in an OpenAI-style answer."""
    usage = answer.get("usage") or {}
    counts = usage.get("prompt_tokens"), usage.get("completion_tokens")
    return (counts[0], counts[1]) if isinstance(counts[0], int) and isinstance(counts[1], int) else None
