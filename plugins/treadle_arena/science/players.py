"""An agent's settings, and calling it with retries."""

import hmac
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field, StringConstraints

from treadle.sdk.errors import Refused, checkpoint
from treadle.sdk.language import Message
from treadle_arena.science.transcript import Kind, Line
from treadle_arena.science.word_maps import Word

WAITS = (1.0, 4.0, 15.0)
"""Seconds before each further try of a call that failed."""
LONGEST_WAIT = 120
"""A call is not tried again if its service asks for a longer wait than this."""

Judging = Literal["words", "likelihood"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Passage = Annotated[str, StringConstraints(max_length=20_000)]


class Spec(BaseModel, frozen=True, extra="forbid"):
    """Everything that makes an agent what it is. Any change to it is a new version."""

    name: Name
    source: str = Field(max_length=200, description='"model:NAME", "plugin:KEY" or "control"')
    revision: str = Field(default="", description="The source's own version. The server sets it.")
    persona: Passage = ""
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(
        default=None, ge=4, le=32_000, description="In place of the tournament's reply length."
    )
    judging: Judging = "words"
    threshold: float = Field(default=1.5, gt=0, le=10, description="A likelihood judge accepts |z| below this.")
    instructions: Passage = Field(default="", description="Added when it imitates.")
    examples: tuple[tuple[Passage, Passage], ...] = Field(
        default=(), max_length=20, description="Shown when it imitates."
    )

    @property
    def origin(self) -> str:
        """The source, for people to read."""
        kind, _, name = self.source.partition(":")
        return f"made from {name}" if kind == "model" else "from another plugin" if kind == "plugin" else "scripted"


class Failure(Refused):
    """A call that gave no usable words."""

    retest: Callable[[], bool] | None = None
    """If set, it asks the same service something harmless, and returns whether that worked."""
    retry_after: float = 0
    """The seconds that the service asked us to wait."""

    def __init__(self, kind: str, message: str, retryable: bool = False, tokens: int = 0, cost: float = 0) -> None:
        super().__init__(message, 502)
        self.kind, self.retryable, self.tokens, self.cost = kind, retryable, tokens, cost


@dataclass(frozen=True)
class Ask:
    kind: Kind
    messages: tuple[Message, ...]
    """They alternate, and the first and last are the user's. Every chat template takes that."""
    seed: bytes
    max_tokens: int
    on_text: Callable[[str], None] = lambda text: None
    """May be given the text so far."""


Speaker = Callable[[Ask], Line]


class Reader(Protocol):
    def __call__(self, messages: tuple[Message, ...], reply: str, /) -> tuple[float, float, int]:
        """Score `reply` as if it were this player's next turn.

        Returns the bits above those that the player expected, their variance, and the number of tokens read.
        """


@dataclass(frozen=True)
class Player:
    spec: Spec
    speak: Speaker
    read: Reader | None = None
    read_words: Callable[[tuple[Message, ...], str], list[Word]] | None = None

    def say(self, ask: Ask) -> Line:
        """Get one message. Only the call is retried: replaying a whole trial would bias the results."""
        messages, length = self._framed(ask.messages), self.spec.max_tokens or ask.max_tokens
        failures: list[Failure] = []
        while True:
            try:
                seed = derive(ask.seed, len(failures))
                line = self.speak(replace(ask, messages=messages, seed=seed, max_tokens=length))
                if not line.text.strip():
                    raise Failure("empty", f"{self.spec.name} said nothing.", True, line.tokens, line.cost)
            except Failure as failure:
                failures.append(failure)
                if not failure.retryable or len(failures) > len(WAITS) or failure.retry_after > LONGEST_WAIT:
                    failure.tokens, failure.cost = sum(f.tokens for f in failures), sum(f.cost for f in failures)
                    raise
                _wait(0 if failure.kind == "empty" else max(WAITS[len(failures) - 1], failure.retry_after))
            else:
                spent = {name: sum(getattr(each, name) for each in [line, *failures]) for name in ("tokens", "cost")}
                retries = tuple(failure.kind for failure in failures)
                return line.model_copy(update={"text": line.text.strip(), "retries": retries, **spent})

    def weigh(self, messages: Sequence[Message], reply: str) -> tuple[float, float, int]:
        if self.read is None:
            raise Refused(f"{self.spec.name} cannot judge by likelihood, since it is not a local model.")
        return self.read(self._framed(messages), reply)

    def word_map(self, messages: Sequence[Message], reply: str) -> list[Word]:
        """What `weigh` adds up, word by word."""
        assert self.read_words
        return self.read_words(self._framed(messages), reply)

    def _framed(self, messages: Sequence[Message]) -> tuple[Message, ...]:
        """Add the persona and join turns in a row from one side. Some templates reject those, or a system role."""
        framed = [Message("user", self.spec.persona)] if self.spec.persona else []
        for message in messages:
            if framed and framed[-1].role == message.role:
                framed[-1] = Message(message.role, f"{framed[-1].text}\n\n{message.text}")
            else:
                framed.append(message)
        return tuple(framed)


def derive(seed: bytes, purpose: object) -> bytes:
    """A new seed, from which neither `seed` nor the seeds for other purposes can be worked out."""
    return hmac.digest(seed, str(purpose).encode(), "sha256")


def _wait(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        checkpoint()
        time.sleep(0.1)
