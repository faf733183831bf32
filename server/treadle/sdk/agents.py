"""Agents that a plugin offers to the Turing arena."""

from dataclasses import dataclass
from typing import Protocol

from treadle.accounts.models import User
from treadle.backends.engine.requests import Message
from treadle.projects.registry import Registry

__all__ = ["Agent", "Answer", "Call", "agents"]


@dataclass(frozen=True)
class Call:
    messages: tuple[Message, ...]
    """The whole conversation, instructions included. Turns alternate, and the first and last are the user's."""
    seed: bytes
    """Unique to this call. It is the same when the call is repeated after an interruption."""
    max_tokens: int
    user: User | None
    """Who started the tournament or game."""


@dataclass(frozen=True)
class Answer:
    text: str
    tokens: int = 0
    cost: float = 0
    """In dollars."""
    note: str = ""
    """Shown beside the text in the transcript, and to no agent."""


class Agent(Protocol):
    @property
    def key(self) -> str:
        """Stored to find it again, so it must not change: "plugin.name" or "plugin.name:id"."""

    @property
    def title(self) -> str: ...

    @property
    def revision(self) -> str:
        """Must change whenever its behaviour does, so that trials are never pooled across the change."""

    def reply(self, call: Call) -> Answer:
        """Called from many threads at once, and must carry nothing from one call to the next.

        It may wait, calling `checkpoint` meanwhile. Raising `Refused` fails the trial, with that message. With
        the status 503 it is an outage, which first pauses the tournament.
        """


agents: Registry[Agent] = Registry("agents")
