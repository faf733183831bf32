"""Finding out what a completions server is and can do, by asking it."""

from contextlib import suppress
from dataclasses import replace

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Sampler, Score, Stop
from treadle.backends.remote import text_completions
from treadle.backends.remote.clients import explained, native
from treadle.backends.remote.endpoint import ChatFailure, Endpoint, Protocol
from treadle.errors import Refused

TRIAL = "The weaver's 214 threads,\nnaïvely tied."


def probe(endpoint: Endpoint, tokenizer: Weights | None) -> tuple[Protocol, int | None]:
    """The server's protocol and, if it tells, its window. With a `tokenizer`, it must be able to score."""
    protocol, window = _identify(endpoint)
    endpoint = replace(endpoint, protocol=protocol)
    if tokenizer is None:
        list(text_completions.draw(endpoint, [TRIAL], [b""], [Stop(1)], Sampler()))
        return protocol, window
    if window is None:
        raise Refused("Only llama.cpp and vLLM servers can price text. Leave the tokenizer out, and a stand-in will.")
    from treadle.backends.remote.token_completions import (
        Served,  # It loads transformers, which plain endpoints never need.
    )

    served = Served(endpoint, tokenizer, window)
    ours = [piece.id for piece in served.vocabulary.encode(TRIAL)]
    with explained(endpoint):
        # A server may put a space in front, so the first word is left out.
        if served.server.tokenise(TRIAL)[2 - len(ours) :] != ours[2:]:
            raise Refused(f"The tokenizer of {tokenizer.source} is not the one that this server uses.")
    served.score(Score(ours[:-1], ours[-1:]))
    return protocol, window


def _identify(endpoint: Endpoint) -> tuple[Protocol, int | None]:
    """Two tokens of the window are left for the one being asked about."""
    with suppress(ChatFailure), explained(endpoint):
        return "llama.cpp", native(endpoint, "/props")["default_generation_settings"]["n_ctx"] - 2
    with suppress(ChatFailure), explained(endpoint):
        for card in native(endpoint, "/v1/models")["data"]:
            if card["id"] == endpoint.model and card["owned_by"] == "vllm":
                return "vllm", card["max_model_len"] - 2
    return "openai", None
