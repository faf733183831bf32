"""What plugins offer each other."""

from collections.abc import Sequence
from typing import Protocol

from treadle.plugins.registry import Offer, Registry

__all__ = ["Offer", "Registry", "Scorer", "scorers"]


class Scorer(Protocol):
    """An automatic judge of texts."""

    @property
    def key(self) -> str:
        """Stored to find it again, so it must not change: "plugin.name" or "plugin.name:id"."""

    @property
    def title(self) -> str: ...

    @property
    def needs_target(self) -> bool:
        """Whether it compares with a text that the user gives."""

    def score(self, texts: Sequence[str], prompt: str = "", target: str = "") -> list[float]:
        """Higher is better. Each text follows `prompt`. It may wait for a model, so call it outside transactions."""


scorers: Registry[Scorer] = Registry("scorers")
