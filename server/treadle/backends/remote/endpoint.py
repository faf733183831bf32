"""A server that holds a model, and the ways in which a call to it can fail."""

import re
from dataclasses import dataclass, field
from typing import Literal

from treadle.errors import Refused

Protocol = Literal["openai", "anthropic", "llama.cpp", "vllm"]
FailureKind = Literal["rate_limit", "timeout", "unavailable", "refusal", "empty", "overflow", "cap", "rejected"]

_OVERFLOW = re.compile(r"context[ _](length|size|window)|too long|too many tokens|maximum.*length", re.IGNORECASE)


class ChatFailure(Refused):
    def __init__(self, kind: FailureKind, message: str, tokens: tuple[int, int] | None = (0, 0)) -> None:
        """`tokens` is the input and output that were billed all the same, or None if that is unknown."""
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
    """As the protocol's official client takes it: with /v1 for all but Anthropic."""
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120

    def answered(self, status: int, body: str) -> ChatFailure:
        """Services repeat keys in their errors, whole or in part."""
        said = re.sub(r"\S*\*{3,}\S*", "[key]", body.replace(self.key, "[key]") if self.key else body)[:300]
        kind: FailureKind = "rejected"
        if status == 429:
            kind = "rate_limit"
        elif status >= 500 or status == 408:
            kind = "unavailable"
        elif status == 413 or _OVERFLOW.search(body):
            kind = "overflow"
        return ChatFailure(kind, f"The server of {self.model} answered {status}: {said}")

    def silent(self, timed_out: bool) -> ChatFailure:
        if timed_out:
            return ChatFailure("timeout", f"The server of {self.model} took over {self.timeout:g} seconds.", None)
        return ChatFailure("unavailable", f"The server of {self.model} cannot be reached.")
