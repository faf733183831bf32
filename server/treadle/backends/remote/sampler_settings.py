"""The sampler settings that each kind of server takes. All are sent, since servers' defaults truncate and penalise."""

import hmac
from dataclasses import asdict
from typing import Any

from treadle.backends.engine.requests import Draw, Sampler
from treadle.backends.remote.endpoint import Endpoint, Protocol
from treadle.errors import Refused

STANDARD = ("temperature", "top_p", "seed", "presence_penalty", "frequency_penalty")
EXTENDED = (*STANDARD, "top_k", "min_p", "repetition_penalty")
_ACCEPTED: dict[Protocol, tuple[str, ...]] = {
    "openai": STANDARD,
    "openrouter": ("temperature", "top_p"),
    "anthropic": ("temperature", "top_p", "top_k"),
    "vllm": EXTENDED,
    "lmstudio": (*STANDARD, "top_k", "repetition_penalty"),
    "llama.cpp": (*EXTENDED, "repetition_window"),
    "ollama": (*EXTENDED, "repetition_window"),
}
_LLAMA_NAMES = {"repetition_penalty": "repeat_penalty", "repetition_window": "repeat_last_n"}
_LLAMA_ORDER = ["penalties", "temperature", "top_k", "top_p", "min_p"]
"""llama.cpp applies only the samplers that are listed. This is the local engine's order."""
_TITLES = {
    "temperature": "a temperature",
    "top_p": "top-p",
    "top_k": "top-k",
    "min_p": "min-p",
    "repetition_penalty": "a repetition penalty",
    "repetition_window": "a window for the repetition penalty",
    "mask_end": "a ban on ending the text",
    "banned": "banned words",
    "prefix": "a prefix for its first token",
    "doubt": "a stop where it is undecided",
}


def accepted_settings(endpoint: Endpoint) -> tuple[str, ...]:
    return _ACCEPTED[endpoint.protocol] if endpoint.settings is None else endpoint.settings


def draw_settings(endpoint: Endpoint | None) -> list[str]:
    """The settings that a writer may change. A local model, which has no endpoint, takes them all."""
    offered = [name for name in _TITLES if name not in ("mask_end", "prefix")]
    return [name for name in offered if endpoint is None or name in accepted_settings(endpoint)]


def require_accepted(endpoint: Endpoint, request: Draw) -> None:
    """Refuses a draw with a setting that the server would never see."""
    others = {"banned": request.banned, "prefix": request.prefix, "doubt": request.stop.doubt is not None}
    wanted = [*_changed(request.sampler), *(name for name, value in others.items() if value)]
    if unsent := [_TITLES[name] for name in wanted if name not in accepted_settings(endpoint)]:
        raise Refused(f"{endpoint.model} does not take {' or '.join(unsent)}. Choose a local model, or do without.")


def explicit_settings(endpoint: Endpoint, sampler: Sampler, seed: bytes, position: int) -> dict[str, Any]:
    number = int.from_bytes(hmac.digest(seed, position.to_bytes(8), "sha256")[:4]) >> 1
    values = asdict(sampler) | {"seed": number, "presence_penalty": 0, "frequency_penalty": 0}
    settings = {name: values[name] for name in accepted_settings(endpoint)}
    changed = _changed(sampler)
    match endpoint.protocol:
        case "anthropic":  # Some of its models reject a temperature and a top-p together.
            return changed
        case "openrouter" if changed:  # It drops what a provider does not support, unless told to pick another.
            return changed | {"provider": {"require_parameters": True}}
        case "vllm":
            return settings | {"top_k": sampler.top_k or -1}
        case "llama.cpp":
            return _with_llama_names(settings) | {"samplers": _LLAMA_ORDER, "dynatemp_range": 0, "mirostat": 0}
        case "ollama":
            return _with_llama_names(settings)
        case "lmstudio":  # It documents no min-p, so none is offered. This switches off its default, where it is read.
            return _with_llama_names(settings) | {"min_p": 0}
    return settings


def _changed(sampler: Sampler) -> dict[str, Any]:
    changed = {name: value for name, value in asdict(sampler).items() if value != getattr(Sampler(), name)}
    if "repetition_penalty" not in changed:
        changed.pop("repetition_window", None)
    return changed


def _with_llama_names(settings: dict[str, Any]) -> dict[str, Any]:
    return {_LLAMA_NAMES.get(name, name): value for name, value in settings.items()}
