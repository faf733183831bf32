"""The sampler settings that we send. All are explicit, since servers' defaults truncate and penalise."""

import hmac
from typing import Any

from treadle.backends.engine.requests import Sampler
from treadle.backends.remote.endpoint import Endpoint

_BY_PROTOCOL: dict[str, dict[str, Any]] = {
    # llama.cpp applies only the samplers that are listed, in that order.
    "llama.cpp": {
        "samplers": ["temperature", "top_p"],
        "top_k": 0,
        "min_p": 0,
        "repeat_penalty": 1,
        "dynatemp_range": 0,
        "mirostat": 0,
    },
    "vllm": {"top_k": -1, "min_p": 0, "repetition_penalty": 1},
}


def explicit_settings(endpoint: Endpoint, sampler: Sampler, seed: bytes, position: int) -> dict[str, Any]:
    return {
        "temperature": sampler.temperature,
        "top_p": sampler.top_p,
        "presence_penalty": 0,
        "frequency_penalty": 0,
        "seed": int.from_bytes(hmac.digest(seed, position.to_bytes(8), "sha256")[:4]) >> 1,
        **_BY_PROTOCOL.get(endpoint.protocol, {}),
    }
