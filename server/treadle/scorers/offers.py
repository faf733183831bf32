"""What a plugin gives the host to offer a scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from treadle.catalogue.models import CatalogueModel
from treadle.plugins.registry import SiteRegistry
from treadle.projects.registry import Registry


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


@dataclass(frozen=True)
class ScorerVersion:
    """All that a scorer's answers depend on, besides its key."""

    name: str = ""
    model: CatalogueModel | None = None


@runtime_checkable
class Pinnable(Protocol):
    """A scorer that can change or stop being offered. Its plugin also offers a `ScorerLoader`."""

    def pin(self) -> ScorerVersion:
        """Its present version. This is called inside the transaction that stores the pin."""


@dataclass(frozen=True)
class ScorerLoader:
    """Finds the pinned scorers whose keys start with `prefix`, whether or not they are still offered."""

    prefix: str
    load: Callable[[str, str], Scorer | None]
    """Given a key and a version's name, which is empty for the present version. Returns None if it is gone."""


scorers: Registry[Scorer] = Registry("scorers")
scorer_loaders: SiteRegistry[ScorerLoader] = SiteRegistry("scorer loaders")
