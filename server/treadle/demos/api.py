from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.decorators import decorate_view

from treadle.accounts.authentication import ANYONE, Request
from treadle.accounts.limits import limit_rate
from treadle.accounts.models import User
from treadle.demos import exhibits, guests, hourly_credits, publications
from treadle.demos.models import Publication
from treadle.projects.access import project_for
from treadle.projects.models import Role
from treadle.revisions import Revised

router = Router()
LONGEST_QUESTION = 2000
QUESTION_COST = 1


class NewPublication(Revised):
    kind: str = Field(description='Such as "quotes.classifier"')
    item: UUID
    offered: bool = Field(False, description="Whether it is offered to the home page's gallery")


class PublicationOut(Schema):
    id: UUID
    kind: str
    item: UUID
    offered: bool
    url: str = Field(alias="get_absolute_url")


class Question(Schema):
    text: str = Field(max_length=LONGEST_QUESTION)


@router.get("/projects/{uuid:project_id}/publications", response=list[PublicationOut])
def list_publications(request: Request, project_id: UUID) -> Any:
    return Publication.objects.filter(project=project_for(request.user, project_id), live=True).order_by("created_at")


@router.post("/projects/{uuid:project_id}/publications", response=PublicationOut)
def publish_page(request: Request, project_id: UUID, body: NewPublication) -> Publication:
    """Publish something, as an owner. Publishing it again keeps the link, and can change `offered`."""
    project = project_for(request.user, project_id, Role.OWNER)
    if not (kind := publications.kinds_in(project).get(body.kind)):
        raise Http404
    return publications.publish(project, request.user, kind, body.item, body.offered, body.revision)


@router.delete("/publications/{uuid:publication_id}")
def take_back_page(request: Request, publication_id: UUID) -> None:
    """Unpublish a page. This also works in an archived project."""
    publication = get_object_or_404(Publication, pk=publication_id)
    project_for(request.user, publication.project_id, Role.OWNER, archived_too=True)
    publications.unpublish(publication, request.user)


def _if_published(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Strangers may call the route, so a wrong address gets its 404 before the body is parsed."""

    def checking(request: HttpRequest, publication_id: UUID) -> HttpResponse:
        if not Publication.objects.filter(pk=publication_id, live=True).exists():
            raise Http404
        return view(request, publication_id=publication_id)

    return checking


@router.post("/publications/{uuid:publication_id}/ask", auth=ANYONE)
@decorate_view(_if_published)
def ask_page(request: HttpRequest, publication_id: UUID, body: Question) -> Any:
    """Send a text to a published page that gives answers, such as a classifier. Visitors pay a credit."""
    found = publications.find(publication_id)
    if not (found and found.kind.answer):
        raise Http404
    if exhibits.is_hidden(publication_id) and not exhibits.may_see_hidden(
        request.user, publications.showcase, publication_id
    ):
        raise Http404
    limit_rate(request, "questions", 60)
    if not isinstance(request.user, User) or request.user.is_guest:
        hourly_credits.spend(request, guests.guest_of(request), QUESTION_COST)
    return found.kind.answer(found.publication.item, request.user, body.text)
