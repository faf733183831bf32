"""Which kind of server an address is, and the models that it lists."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from treadle.backends.remote.clients import anthropic_client, call_api, call_native_api, translated_errors
from treadle.backends.remote.endpoint import ChatFailure, Endpoint, Protocol
from treadle.backends.remote.sampler_settings import EXTENDED
from treadle.text import storable

LISTING_SECONDS = 20
MOST_MODELS = 2000
_WINDOW_KEYS = ("loaded_context_length", "max_model_len", "context_length", "context_window", "max_input_tokens")


@dataclass(frozen=True)
class ListedModel:
    """None stands for what the server's list does not say."""

    name: str
    window: int | None = None
    input_price: float | None = None
    output_price: float | None = None
    """Dollars for a million tokens."""
    settings: tuple[str, ...] | None = None


def identified(endpoint: Endpoint) -> Endpoint:
    """The endpoint with its server's protocol. A known server's address gains its /v1, if that was left out."""
    if endpoint.protocol == "anthropic":
        return endpoint
    asking = replace(endpoint, timeout=LISTING_SECONDS)
    signs: list[tuple[Protocol, str, Callable[[Any], object]]] = [
        ("llama.cpp", "/props", lambda answer: "n_ctx" in answer["default_generation_settings"]),
        ("vllm", "/v1/models", lambda answer: answer["data"][0]["owned_by"] == "vllm"),
        ("openrouter", "/v1/models", lambda answer: {"top_provider", "pricing"} <= answer["data"][0].keys()),
        ("lmstudio", "/api/v0/models", lambda answer: "max_context_length" in answer["data"][0]),
        ("ollama", "/api/ps", lambda answer: isinstance(answer["models"], list)),
    ]
    answers: dict[str, Any] = {}
    for protocol, path, matches in signs:
        if path not in answers:
            answers[path] = _answer_at(asking, path)
        with suppress(AttributeError, LookupError, TypeError):
            if matches(answers[path]):
                return replace(endpoint, protocol=protocol, url=f"{endpoint.root}/v1")
    return replace(endpoint, protocol="openai")


def _answer_at(endpoint: Endpoint, path: str) -> Any:
    try:
        return call_native_api(endpoint, path)
    except ChatFailure as failure:
        if failure.kind == "timeout":  # Each other path would take as long.
            raise
        return None


def list_models(endpoint: Endpoint) -> tuple[Protocol, list[ListedModel]]:
    endpoint = identified(endpoint)
    return endpoint.protocol, listed_models(endpoint)[:MOST_MODELS]


def listed_models(endpoint: Endpoint) -> list[ListedModel]:
    """The text models on an identified server."""
    endpoint = replace(endpoint, timeout=LISTING_SECONDS)
    with translated_errors(endpoint):
        if endpoint.protocol == "anthropic":
            cards = [card.to_dict() for card in anthropic_client(endpoint).models.list(limit=1000).data]
        elif endpoint.protocol == "lmstudio":
            cards = call_native_api(endpoint, "/api/v0/models")["data"]
        else:
            cards = call_api(endpoint, "/models")["data"] or []
        return [_listed(card, endpoint.protocol) for card in cards if card.get("type") != "embeddings"]


def _listed(card: dict[str, Any], protocol: Protocol) -> ListedModel:
    windows = [card.get(key) for key in _WINDOW_KEYS] + [(card.get("top_provider") or {}).get("context_length")]
    window = min((each for each in windows if isinstance(each, int) and each > 0), default=None)
    if protocol != "openrouter":
        # These two can list the length that a model was trained on, which is not what it is run with.
        return ListedModel(storable(card["id"]), None if protocol in ("ollama", "llama.cpp") else window)
    # Its prices are for one token, and are negative for a model that routes to others.
    prices = [round(float(card["pricing"][part]) * 1e6, 6) for part in ("prompt", "completion")]
    priced, supported = min(prices) >= 0, card.get("supported_parameters")
    settings = None if supported is None else tuple(name for name in EXTENDED if name in supported)
    return ListedModel(
        storable(card["id"]), window, prices[0] if priced else None, prices[1] if priced else None, settings
    )
