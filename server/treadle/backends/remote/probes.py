"""Finding out what a model on a server can do, by sending it a few small requests."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Message, Sampler, Score
from treadle.backends.remote import chat, ollama
from treadle.backends.remote.clients import call_native_api, translated_errors
from treadle.backends.remote.endpoint import MOST_REASONING_TOKENS, ChatFailure, Endpoint
from treadle.backends.remote.listings import ListedModel, identified, listed_models
from treadle.backends.remote.sampler_settings import EXTENDED, explicit_settings
from treadle.backends.remote.text_completions import complete
from treadle.errors import Refused

PROBE_TEXT = "The weaver's 214 threads,\nnaïvely tied."
SHORT_REPLY = 16
SPARE_TOKENS = 2
"""llama.cpp and vLLM need room for the token that they generate after a full window."""


def describe(endpoint: Endpoint) -> tuple[Endpoint, ListedModel]:
    """The endpoint with its protocol, and what its server's list says of it. Nothing is generated."""
    endpoint = identified(replace(endpoint, window=0, settings=None, reasons=False))
    listed = _listing(endpoint)
    return replace(endpoint, settings=listed.settings), listed


def probe_chat(endpoint: Endpoint) -> Endpoint:
    """A reasoning model spends all of a short reply on thought, and then gives nothing or an error."""
    greeting = [Message("user", "Say hello.")]
    try:
        chat.reply(endpoint, greeting, SHORT_REPLY, {})
    except ChatFailure as failure:
        if failure.kind == "rejected" and "token" in failure.message:  # Some have a least budget.
            chat.reply(endpoint, greeting, MOST_REASONING_TOKENS, {})
        elif failure.kind != "empty":
            raise
        return replace(endpoint, reasons=True)
    return endpoint


def probe_drawing(endpoint: Endpoint, tokenizer: Weights | None, wanted_window: int | None) -> Endpoint:
    """The endpoint with its window, 0 if nobody told it, and its settings. With a `tokenizer` it must score too."""
    if tokenizer:
        return _probe_scoring(endpoint, tokenizer, wanted_window)
    if endpoint.continuation == "raw":  # This also makes the server load the model, so that it has a window.
        _try_drawing(replace(endpoint, settings=()) if endpoint.protocol == "openai" else endpoint)
    else:
        endpoint = probe_chat(endpoint)
    endpoint = replace(endpoint, window=_window(endpoint, wanted_window))
    if endpoint.window and endpoint.protocol == "openai":
        endpoint = replace(endpoint, settings=_accepted(endpoint))
    if endpoint.window and endpoint.continuation == "prefill":
        _try_drawing(endpoint)
    return endpoint


def _try_drawing(endpoint: Endpoint) -> None:
    tokens = 1 if endpoint.continuation == "raw" else SHORT_REPLY
    try:
        list(complete(endpoint, PROBE_TEXT, tokens, explicit_settings(endpoint, Sampler(), b"", 0)))
    except ChatFailure as failure:
        if failure.kind != "empty":
            raise


def _accepted(endpoint: Endpoint) -> tuple[str, ...]:
    """The settings that an unknown server does not reject."""

    def accepts(*settings: str) -> bool:
        try:
            _try_drawing(replace(endpoint, settings=settings))
        except ChatFailure as failure:
            if failure.kind != "rejected":
                raise
            return False
        return True

    return EXTENDED if accepts(*EXTENDED) else tuple(filter(accepts, EXTENDED))


def _listing(endpoint: Endpoint) -> ListedModel:
    with suppress(ChatFailure):  # Many servers have no list.
        for listed in listed_models(endpoint):
            if listed.name == endpoint.model:
                return listed
    return ListedModel(endpoint.model)


def _window(endpoint: Endpoint, wanted: int | None) -> int:
    with translated_errors(endpoint):
        if endpoint.protocol == "ollama":
            return ollama.window_of(endpoint, wanted) or 0
        if endpoint.protocol == "llama.cpp":  # In router mode it reports 0, unless it is asked about one model.
            properties = call_native_api(endpoint, f"/props?{urlencode({'model': endpoint.model})}")
            told = properties["default_generation_settings"]["n_ctx"]
        else:
            told = _listing(endpoint).window or 0
        told -= SPARE_TOKENS if endpoint.protocol in ("llama.cpp", "vllm") else 0
    return min((each for each in (told, wanted or 0) if each > 0), default=0)


def _probe_scoring(endpoint: Endpoint, tokenizer: Weights, wanted_window: int | None) -> Endpoint:
    if endpoint.protocol not in ("llama.cpp", "vllm") or endpoint.continuation != "raw":
        raise Refused(
            "Only llama.cpp and vLLM servers can price text, and only as plain continuation. "
            "Leave the tokenizer out to get estimated prices."
        )
    endpoint = replace(endpoint, window=_window(endpoint, wanted_window))
    if not endpoint.window:
        return endpoint
    from treadle.backends.remote.token_completions import (
        TokenClient,  # It loads transformers, which plain endpoints never need.
    )

    client = TokenClient(endpoint, tokenizer, endpoint.window)
    ours = [piece.id for piece in client.vocabulary.encode(PROBE_TEXT)]
    with translated_errors(endpoint):
        # A server may put a space in front, so the first word is left out.
        if client.server.tokenise(PROBE_TEXT)[2 - len(ours) :] != ours[2:]:
            raise Refused(f"The tokenizer of {tokenizer.source} is not the one that this server uses.")
    client.score(Score(ours[:-1], ours[-1:]))
    return endpoint
