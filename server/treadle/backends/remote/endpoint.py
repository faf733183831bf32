"""A server that holds a model, and the ways in which a call to it can fail."""

import json
import re
from dataclasses import dataclass, field
from typing import Literal

from treadle.errors import Refused

Protocol = Literal["openai", "anthropic", "llama.cpp", "vllm"]
FailureKind = Literal["rate_limit", "timeout", "unavailable", "refusal", "empty", "overflow", "cap", "rejected"]

_OVERFLOW = re.compile(r"context[ _](length|size|window)|too long|too many tokens|maximum.*length", re.IGNORECASE)
_ADVICE = {401: "Its key may be wrong.", 404: "Its address or the model's name may be wrong."}


class ChatFailure(Refused):
    def __init__(self, kind: FailureKind, message: str, tokens: tuple[int, int] | None = (0, 0)) -> None:
        """`tokens` is the input and output that were billed despite the failure, or None if that is unknown."""
        super().__init__(message, 402 if kind == "cap" else 502)
        self.args = (kind, message, tokens)
        self.kind, self.tokens = kind, tokens

    @property
    def retryable(self) -> bool:
        return self.kind in ("rate_limit", "timeout", "unavailable")


@dataclass(frozen=True)
class Endpoint:
    protocol: Protocol
    url: str
    """The base URL for the protocol's official client. It ends in /v1, except for Anthropic."""
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120

    def error_response(self, status: int, body: str) -> ChatFailure:
        """The failure for an error response. Keys are blanked, since services repeat them, whole or in part."""
        cause = _error_message(body)
        cause = re.sub(r"\S*\*{3,}\S*", "[key]", cause.replace(self.key, "[key]") if self.key else cause)[:300]
        kind: FailureKind = "rejected"
        if status == 429:
            kind = "rate_limit"
        elif status >= 500 or status == 408:
            kind = "unavailable"
        elif status == 413 or _OVERFLOW.search(body):
            kind = "overflow"
        message = f"The server of {self.model} answered {status}{f': {cause}' if cause else '.'}"
        if advice := _ADVICE.get(status):
            message = f"{message.rstrip('.')}. {advice}"
        return ChatFailure(kind, message)

    def no_response(self, timed_out: bool) -> ChatFailure:
        if timed_out:
            return ChatFailure("timeout", f"The server of {self.model} took over {self.timeout:g} seconds.", None)
        return ChatFailure("unavailable", f"The server of {self.model} cannot be reached.")


def _error_message(body: str) -> str:
    """The sentence in an error response, without the JSON around it. A proxy's HTML page gives nothing."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return "" if body.lstrip().startswith(("<", "{", "[")) else body.strip()
    while isinstance(found, dict | list) and found:
        if isinstance(found, list):
            found = found[0]
        else:
            found = next((found[key] for key in ("error", "message", "detail", "msg") if found.get(key)), "")
    return found if isinstance(found, str) else ""
