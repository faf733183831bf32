"""The admin's changes to remote models. Adding one probes what it can do."""

from dataclasses import astuple
from typing import Literal
from urllib.parse import urlsplit

from django.db import transaction
from ninja import Field, Schema
from pydantic import SecretStr

from treadle.accounts.audit import audit
from treadle.accounts.models import User
from treadle.backends.engine.requests import Message
from treadle.backends.remote.endpoint import ChatFailure
from treadle.catalogue import actions
from treadle.catalogue.keys import encrypt
from treadle.catalogue.lookup import offered_models
from treadle.catalogue.models import CatalogueModel
from treadle.catalogue.remote_handles import remote
from treadle.errors import Refused

DEFAULT_WINDOW = 2048


class NewEndpoint(Schema):
    service: Literal["completions", "chat", "anthropic"] = Field(description="The first two are OpenAI-compatible")
    url: str = Field(min_length=1, max_length=500)
    model: str = Field(min_length=1, max_length=200, description="What the server calls it")
    key: SecretStr = Field(SecretStr(""), max_length=1000)
    name: str = Field("", max_length=100)
    tokenizer: str = Field(
        "", max_length=250, description="A Hub name or folder. It lets llama.cpp or vLLM price text."
    )
    window: int | None = Field(None, ge=16, le=10**7, description="For a completions server that does not tell its own")
    free: bool = False
    input_price: float | None = Field(None, ge=0, le=10**6, description="Dollars for a million tokens")
    output_price: float | None = Field(None, ge=0, le=10**6)


def add_endpoint(user: User, body: NewEndpoint) -> CatalogueModel:
    model = CatalogueModel(
        name=body.name.strip() or body.model.strip()[:100],
        kind=CatalogueModel.Kind.LANGUAGE if body.service == "completions" else CatalogueModel.Kind.CHAT,
        protocol="anthropic" if body.service == "anthropic" else "openai",
        url=_checked_url(body.url.strip()),
        remote_name=body.model.strip(),
        sealed_key=encrypt(_checked_key(body.key)),
    )
    if not body.free:
        if not (body.input_price and body.output_price) or body.tokenizer:
            raise Refused(
                "Give both prices, so that spending can be capped, or mark it as free, as one with a tokenizer must be."
            )
        model.input_price, model.output_price = body.input_price, body.output_price
    if body.service == "completions":
        tokenizer = actions.locate_weights(body.tokenizer.strip()) if body.tokenizer.strip() else None
        model.protocol, window = remote.call("treadle.backends.remote.probes:probe", model.endpoint, tokenizer)
        model.window = window or body.window or DEFAULT_WINDOW
        if tokenizer:
            model.source, model.revision, model.fingerprint = astuple(tokenizer)
        else:
            model.stand_in = offered_models().filter(url="").first()
            if model.stand_in is None:
                raise Refused("A local language model must stand in to price its text, and the catalogue offers none.")
    else:
        _try_chat(model)
    with transaction.atomic():
        actions.save_new(model)
        audit(user, f"added the model {model} at {model.url}")
    return model


@transaction.atomic
def replace_key(user: User, model: CatalogueModel, key: SecretStr) -> None:
    model.sealed_key = encrypt(_checked_key(key))
    model.save(update_fields=["sealed_key"])
    audit(user, f"replaced the key of {model}")


def _try_chat(model: CatalogueModel) -> None:
    try:
        remote.call("treadle.backends.remote.chat:reply", model.endpoint, [Message("user", "Say hello.")], 16, {})
    except ChatFailure as failure:
        if failure.kind != "empty":  # A reasoning model can spend all of so short a reply on thought.
            raise


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid or parts.username or parts.password or parts.query:
        raise Refused(
            "The address must be an http or https URL with no password or query. A key goes in its own field."
        )
    return url.rstrip("/")


def _checked_key(key: SecretStr) -> str:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise Refused("The key holds a character that no key has. Copy it again.")
    return text
