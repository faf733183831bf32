"""How a plugin declares public pages of its own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from uuid import UUID

from treadle.accounts.models import Visitor
from treadle.plugins.registry import SiteRegistry
from treadle.projects.models import Project


@dataclass(frozen=True)
class Exhibit:
    """Something that anyone can open."""

    id: UUID
    title: str
    url: str
    project: Project
    note: str = ""
    excerpt: str = ""


@dataclass(frozen=True)
class Showcase:
    """A plugin's own public pages. The host lists them, adds a link to report them, and closes the hidden ones."""

    parameter: str
    """The name of the URL parameter that holds the exhibit's id."""
    find: Callable[[UUID], Exhibit | None]
    """The exhibit with this id, or None if it is not public."""
    listed: Callable[[], Iterable[Exhibit]]
    """The exhibits for the home page, best first."""
    heading: str = "Gallery"
    admits: Callable[[Visitor, UUID], bool] | None = None
    """Whether someone outside its project may still open a hidden exhibit."""
    withdraw: Callable[[UUID], None] | None = None
    """Called when an exhibit is hidden, to close its API routes and topics. The host closes only its pages."""
    in_project: Callable[[Project], Iterable[Exhibit]] | None = None
    """All that is public in a project, for its Public tab."""


showcases: SiteRegistry[Showcase] = SiteRegistry("showcases")
