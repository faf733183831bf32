from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from ninja import File, Form, Router, UploadedFile
from pydantic import ValidationError

from treadle.sdk import compute
from treadle.sdk.catalogue import find_model
from treadle.sdk.errors import Refused, explain_errors
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Project, Role, item_for
from treadle.sdk.text import checked
from treadle_coiner.access import coiner_for, removable
from treadle_coiner.lexicon.words import cards_for, tallied
from treadle_coiner.models import Search
from treadle_coiner.searches import schemas
from treadle_coiner.searches.actions import delete_search, searches_in, start_search
from treadle_coiner.searches.choices import model_choices
from treadle_coiner.searches.encoders import find_space
from treadle_coiner.searches.proposers import find_proposer, proposers_for

router = Router()


@router.get("/projects/{uuid:project_id}/models", response=schemas.ModelChoices)
def list_models(request: Request, project_id: UUID) -> schemas.ModelChoices:
    coiner_for(request.user, project_id)
    return model_choices(request.user)


@router.get("/projects/{uuid:project_id}/searches", response=list[schemas.SearchLink])
def list_searches(request: Request, project_id: UUID) -> QuerySet[Search]:
    return searches_in(coiner_for(request.user, project_id))


@router.post("/projects/{uuid:project_id}/searches", response=schemas.SearchOut)
def create_search(request: Request, project_id: UUID, body: schemas.NewSearch) -> Search:
    """Start coining. The topic `coining:ID` streams `leaders`, and says `cards` whenever the words change."""
    return _start(request, coiner_for(request.user, project_id, Role.EDITOR), body)


@router.post("/projects/{uuid:project_id}/picture-searches", response=schemas.SearchOut)
def create_picture_search(
    request: Request, project_id: UUID, picture: File[UploadedFile], options: Form[str] = "{}"
) -> Search:
    """Coin for a picture. `options` is the JSON that a search takes; a meaning in it is blended with the picture."""
    from treadle_coiner.science import pictures

    project = coiner_for(request.user, project_id, Role.EDITOR)
    try:
        body = schemas.NewSearch.model_validate_json(options)
    except ValidationError as error:
        raise Refused(explain_errors(error.errors(), whole="The options"), 422) from error
    for text in body.definition, body.controls.like, *body.controls.banned, body.space, body.writer, body.proposer:
        checked(text or "")
    return _start(request, project, body, compute.parse(pictures.reduced, picture.read(pictures.MOST_BYTES + 1)))


@router.get("/searches/{uuid:search_id}", response=schemas.SearchOut)
def get_search(request: Request, search_id: UUID) -> Search:
    search = item_for(request.user, Search.objects.select_related("space", "job"), search_id)
    words = tallied(search.words.all(), request.user).order_by("rank")
    search.cards = cards_for(request.user, search.project, words)
    return search


@router.get("/searches/{uuid:search_id}/picture")
def get_picture(request: Request, search_id: UUID) -> HttpResponse:
    if not (picture := item_for(request.user, Search, search_id).jpeg):
        raise Http404
    return HttpResponse(picture, content_type="image/jpeg")


@router.post("/searches/{uuid:search_id}/again", response=schemas.SearchOut)
def search_again(request: Request, search_id: UUID, body: schemas.NewCoining) -> Search:
    """A new search for the same meaning, under other controls. Set `like` for more like one word."""
    old = item_for(request.user, Search, search_id, Role.EDITOR)
    proposer = old.proposer if old.proposer in proposers_for(request.user) else None
    settings = old.meaning, body.controls.checked(), old.space, old.writer, body.definition or old.definition, proposer
    return get_search(request, once(request, lambda: start_search(old.project, request.user, *settings).pk))


@router.delete("/searches/{uuid:search_id}")
def remove_search(request: Request, search_id: UUID) -> None:
    """Words that were kept stay in the lexicon."""
    delete_search(removable(request.user, Search, search_id))


def _start(request: Request, project: Project, body: schemas.NewSearch, picture: bytes = b"") -> Search:
    meaning, space = body.read(picture), find_space(body.space, bool(picture))
    proposer = find_proposer(request.user, body.proposer)
    settings = meaning, body.controls.checked(), space, find_model(body.writer), body.definition, proposer
    return get_search(request, once(request, lambda: start_search(project, request.user, *settings).pk))
