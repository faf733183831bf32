"""Publishing a plugin's thing as a public page, and taking it back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.utils.text import Truncator

from treadle.accounts.models import User, Visitor
from treadle.analytics.usage import record_usage
from treadle.demos.models import DemoPolicy, Publication
from treadle.demos.showcases import Exhibit, Showcase
from treadle.plugins.registry import SiteRegistry
from treadle.projects.activity import log_activity
from treadle.projects.models import Project
from treadle.revisions import check_revision


@dataclass(frozen=True)
class Publishable:
    """A kind of thing that owners can publish. Its page always shows the current version."""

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
    """A line for its card in the gallery."""
    answer: Callable[[UUID, Visitor, str], Any] | None = None
    """Answers a visitor's text with JSON. The template gets the API path for that as `ask_path`."""


publishables: SiteRegistry[Publishable] = SiteRegistry("publishables")


@dataclass(frozen=True)
class Published:
    publication: Publication
    kind: Publishable
    title: str


def kinds_in(project: Project) -> dict[str, Publishable]:
    return {kind.key: kind for plugin, kind in publishables.available() if project.uses(plugin.name)}


@transaction.atomic
def publish(
    project: Project, user: User, kind: Publishable, item: UUID, offered: bool = False, revision: str | None = None
) -> Publication:
    if (title := kind.titles(project).get(item)) is None:
        raise Http404
    publication, new = Publication.objects.select_for_update().get_or_create(project=project, kind=kind.key, item=item)
    check_revision(revision, publication.revision)
    if new or not publication.live:
        log_activity(project, user, f"published “{title}”", publication.get_absolute_url())
        record_usage(user, "demos", "publish", project=project, tool=kind.noun)
    publication.live, publication.offered = True, offered
    publication.save()
    return publication


@transaction.atomic
def unpublish(publication: Publication, user: User) -> None:
    if Publication.objects.filter(pk=publication.pk, live=True).update(live=False, offered=False):
        log_activity(publication.project, user, "took back a public page")
        record_usage(user, "demos", "unpublish", project=publication.project)


def find(publication_id: UUID) -> Published | None:
    """None if it is unpublished, its subject is deleted or its plugin is off. A demo's page closes with the demos."""
    publication = Publication.objects.select_related("project").filter(pk=publication_id, live=True).first()
    if not publication or DemoPolicy.objects.filter(house=publication.project, enabled=False).exists():
        return None
    kind = kinds_in(publication.project).get(publication.kind)
    title = kind.titles(publication.project).get(publication.item) if kind else None
    return Published(publication, kind, title) if kind and title is not None else None


def _exhibit(publication_id: UUID) -> Exhibit | None:
    if not (found := find(publication_id)):
        return None
    page, kind = found.publication, found.kind
    excerpt = Truncator(kind.excerpt(page.project, page.item)).chars(240)
    return Exhibit(page.pk, found.title, page.get_absolute_url(), page.project, kind.noun, excerpt)


def _offered() -> Iterator[Exhibit]:
    newest = Publication.objects.filter(live=True, offered=True).order_by("-created_at")
    return filter(None, map(_exhibit, newest.values_list("pk", flat=True)))


showcase = Showcase("publication_id", _exhibit, _offered)
