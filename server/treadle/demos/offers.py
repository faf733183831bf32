"""What plugins offer to visitors. docs/demos.md is the guide."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, BaseModel

from treadle.accounts.models import User, Visitor
from treadle.catalogue.entries import find_model
from treadle.errors import Refused
from treadle.plugins.registry import SiteRegistry
from treadle.projects.models import Project

if TYPE_CHECKING:
    from treadle.demos.samples import Studio
    from treadle.demos.visits import Visit


def _only_the_default(name: str | None) -> str | None:
    if name and name.casefold() != (default := find_model().name).casefold():
        raise Refused(f"Guests can use only {default}. Members can choose among all the models.", 403)
    return name


DefaultModel = Annotated[str | None, AfterValidator(_only_the_default)]
"""A field that names the default language model, or none. That one is local, free and already loaded."""


@dataclass(frozen=True)
class Allow:
    call: str
    """A method and a path in the plugin's API, with * for each parameter: "POST trees/*/draws"."""
    cost: float = 0
    """In credits, each about a second of a small model's work."""
    within: type[BaseModel] | None = None
    """What a guest's body must also satisfy."""


@dataclass(frozen=True)
class Demo:
    """A plugin has at most one."""

    title: str
    summary: str | Callable[[], str]
    button: str
    start: Callable[["Visit", str], str]
    """Given what the visitor typed, which may be nothing, returns the path to send them to."""
    allows: tuple[Allow, ...] = ()
    """Guests can read what access rules let them, and can change nothing but through these."""
    asks: str = ""
    """The label of a text field on its card."""
    example: str = ""
    link: tuple[str, str] | None = None
    """The words and the URL name of a public page to link from its card."""
    prepare: Callable[[Project, User], None] | None = None
    """Readies what all visitors share, given the house project and its bot. It runs in a job, again and again."""
    forget: Callable[[User], None] | None = None
    """Deletes what an expiring guest left outside their sandbox."""


@dataclass(frozen=True)
class Publishable:
    """A kind of thing that owners can publish. Its page shows it as it now is."""

    key: str
    """Stored, so it must not change: "plugin.noun"."""
    noun: str
    shows: str
    """Tells the owner what strangers will see."""
    titles: Callable[[Project], Mapping[UUID, str]]
    """The project's things of this kind."""
    template: str
    """Included in the public page and in the embed."""
    context: Callable[[Project, UUID], dict[str, Any]]
    excerpt: Callable[[Project, UUID], str] = lambda project, item: ""
    """For its card in the gallery."""
    answer: Callable[[UUID, Visitor, str], Any] | None = None
    """Answers a visitor's text with JSON. The template gets the API path for that as `ask_path`."""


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
    """What their URLs call the exhibit's id."""
    find: Callable[[UUID], Exhibit | None]
    """None unless it is public."""
    listed: Callable[[], Iterable[Exhibit]]
    """For the home page, best first."""
    heading: str = "Gallery"
    admits: Callable[[Visitor, UUID], bool] | None = None
    """Whether someone has a right of their own to a hidden one."""
    withdraw: Callable[[UUID], None] | None = None
    """Called on hiding one, to close the ways in that are not pages."""


@dataclass(frozen=True)
class Sample:
    title: str
    make: Callable[["Studio"], str]
    """Has bots make it through the plugin's real actions, and returns its path."""


demos: SiteRegistry[Demo] = SiteRegistry("demos")
publishables: SiteRegistry[Publishable] = SiteRegistry("publishables")
showcases: SiteRegistry[Showcase] = SiteRegistry("showcases")
samples: SiteRegistry[Sample] = SiteRegistry("samples")
