"""Finding out what a completions server is and can do, by asking it."""

from contextlib import suppress
from dataclasses import replace

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Sampler, Score, Stop
from treadle.backends.remote import text_completions
from treadle.backends.remote.clients import call_native_api, translated_errors
from treadle.backends.remote.endpoint import ChatFailure, Endpoint, Protocol
from treadle.errors import Refused

PROBE_TEXT = "The weaver's 214 threads,\nnaïvely tied."


def probe(endpoint: Endpoint, tokenizer: Weights | None) -> tuple[Protocol, int | None]:
    """The server's protocol and its window, if it reports one. With a `tokenizer`, it must be able to score."""
    protocol, window = _identify(endpoint)
    endpoint = replace(endpoint, protocol=protocol)
    if tokenizer is None:
        list(text_completions.draw(endpoint, [PROBE_TEXT], [b""], [Stop(1)], Sampler()))
        return protocol, window
    if window is None:
        raise Refused(
            "Only llama.cpp and vLLM servers can price text. Leave the tokenizer out to get estimated prices."
        )
    from treadle.backends.remote.token_completions import (
        TokenClient,  # It loads transformers, which plain endpoints never need.
    )

    client = TokenClient(endpoint, tokenizer, window)
    ours = [piece.id for piece in client.vocabulary.encode(PROBE_TEXT)]
    with translated_errors(endpoint):
        # A server may put a space in front, so the first word is left out.
        if client.server.tokenise(PROBE_TEXT)[2 - len(ours) :] != ours[2:]:
            raise Refused(f"The tokenizer of {tokenizer.source} is not the one that this server uses.")
    client.score(Score(ours[:-1], ours[-1:]))
    return protocol, window


def _identify(endpoint: Endpoint) -> tuple[Protocol, int | None]:
    """The server's protocol and window. The window is reduced by two, to leave room for the generated token."""
    with suppress(ChatFailure), translated_errors(endpoint):
        return "llama.cpp", call_native_api(endpoint, "/props")["default_generation_settings"]["n_ctx"] - 2
    with suppress(ChatFailure), translated_errors(endpoint):
        for card in call_native_api(endpoint, "/v1/models")["data"]:
            if card["id"] == endpoint.model and card["owned_by"] == "vllm":
                return "vllm", card["max_model_len"] - 2
    return "openai", None
