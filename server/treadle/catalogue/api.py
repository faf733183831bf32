from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from pydantic import SecretStr

from treadle.accounts.audit import audit
from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import User
from treadle.catalogue import actions
from treadle.catalogue.downloads import start_download
from treadle.catalogue.endpoints import add_endpoint, list_server, probe_again, replace_key
from treadle.catalogue.lookup import OFFERED
from treadle.catalogue.model_tests import start_test
from treadle.catalogue.models import CatalogueModel
from treadle.catalogue.own_keys import remove_own_key, set_own_key
from treadle.catalogue.schemas import ListingOut, NewEndpoint, Server, Window
from treadle.catalogue.spending import set_cap
from treadle.jobs.events import JobOut
from treadle.jobs.queue import describe
from treadle.revisions import Revised

router = Router()


class ModelOut(Schema):
    id: int
    name: str
    kind: CatalogueModel.Kind
    revision: str
    is_default: bool
    is_local: bool
    paid: bool
    chat_only: bool
    draw_settings: list[str]


class NewModel(Schema):
    source: str = Field(min_length=1, max_length=250, description="A Hub name or address, or a folder on the server")
    revision: str = Field("", max_length=64, description="A branch, tag or commit. It is pinned to a commit.")
    name: str = Field("", max_length=100)
    kind: CatalogueModel.Kind = CatalogueModel.Kind.LANGUAGE


class Key(Schema):
    key: SecretStr = Field(max_length=1000)


class Cap(Revised):
    dollars: float = Field(ge=0, le=10**9)


class ModelChange(Schema):
    retired: bool


def _model_for(request: Request, model_id: int) -> CatalogueModel:
    require_admin(request.user)
    return get_object_or_404(CatalogueModel, pk=model_id)


def _service_of(model_id: int) -> str:
    model = get_object_or_404(CatalogueModel, pk=model_id)
    if not model.takes_own_key:
        raise Http404
    return model.url


@router.get("", response=list[ModelOut])
def list_models(request: Request) -> QuerySet[CatalogueModel]:
    return CatalogueModel.objects.filter(OFFERED)


@router.post("", response=ModelOut)
def add_model(request: Request, body: NewModel) -> CatalogueModel:
    """Add a local model, and start fetching it. Only admins can change the catalogue."""
    require_admin(request.user)
    return actions.add(request.user, body.source.strip(), body.revision.strip(), body.name.strip(), body.kind)


@router.post("/listings", response=ListingOut)
def list_a_servers_models(request: Request, body: Server) -> ListingOut:
    """Ask a server what it is and which models it has. Nothing is stored."""
    require_admin(request.user)
    return list_server(body)


@router.post("/endpoints", response=ModelOut)
def add_remote_model(request: Request, body: NewEndpoint) -> CatalogueModel:
    """Add a model on another server, after a few small requests to see what it can do."""
    require_admin(request.user)
    return add_endpoint(request.user, body)


@router.put("/{int:model_id}/key")
def set_key(request: Request, model_id: int, body: Key) -> None:
    """Keys can be replaced, but never read."""
    replace_key(request.user, _model_for(request, model_id), body.key)


@router.post("/{int:model_id}/probe")
def check_server_again(request: Request, model_id: int, body: Window) -> None:
    """Read a remote model's window and settings again, or set its window."""
    probe_again(request.user, _model_for(request, model_id), body.window)


@router.put("/{int:model_id}/own-key")
def set_my_key(request: Request, model_id: int, body: Key) -> None:
    """Pay for your own draws, from this model and any other at its address. The key can never be read."""
    set_own_key(request.user, _service_of(model_id), body.key)


@router.delete("/{int:model_id}/own-key")
def remove_my_key(request: Request, model_id: int) -> None:
    remove_own_key(request.user, _service_of(model_id))


@router.put("/caps/{int:user_id}")
def set_spending_cap(request: Request, user_id: int, body: Cap) -> None:
    """Set the total that someone may spend on paid models."""
    require_admin(request.user)
    set_cap(request.user, get_object_or_404(User, pk=user_id), body.dollars, body.revision)


@router.patch("/{int:model_id}")
def change_model(request: Request, model_id: int, body: ModelChange) -> None:
    actions.retire(request.user, _model_for(request, model_id), body.retired)


@router.delete("/{int:model_id}")
def delete_model(request: Request, model_id: int) -> None:
    """Only one that does not load and was never used. Retire the others."""
    actions.delete(request.user, _model_for(request, model_id))


@router.post("/{int:model_id}/default")
def make_default(request: Request, model_id: int) -> None:
    actions.make_default(request.user, _model_for(request, model_id))


@router.post("/{int:model_id}/download", response=JobOut)
def download_model(request: Request, model_id: int) -> JobOut:
    """Fetch the model if need be, and load it."""
    return describe(start_download(_model_for(request, model_id), request.user))


@router.post("/{int:model_id}/test", response=JobOut)
def test_model(request: Request, model_id: int) -> JobOut:
    """Send the model one small request. The job's result says what it answered."""
    return describe(start_test(_model_for(request, model_id), request.user))


@router.post("/{int:model_id}/unload")
def unload_model(request: Request, model_id: int) -> None:
    model = _model_for(request, model_id)
    model.open().unload()
    audit(request.user, f"unloaded {model}")
