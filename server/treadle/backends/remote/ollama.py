"""Ollama's own API. Its OpenAI-compatible one always applies the chat template and a top-k, and cuts long prompts."""

from collections.abc import Generator
from typing import Any

from treadle.backends.remote.clients import call_native_api, stream_events
from treadle.backends.remote.endpoint import Endpoint, Tokens
from treadle.backends.remote.outputs import Output


def generate(
    endpoint: Endpoint, prompt: str, max_tokens: int, settings: dict[str, Any]
) -> Generator[Output, None, None]:
    body = _request(endpoint, max_tokens, settings) | {"prompt": prompt, "raw": True, "think": False, "stream": True}
    for event in stream_events(endpoint, f"{endpoint.root}/api/generate", body):
        yield Output(event.get("response", ""), _reason(event), _tokens(event))


def chat(endpoint: Endpoint, turns: list[dict[str, str]], max_tokens: int, settings: dict[str, Any]) -> Output:
    body = _request(endpoint, max_tokens, settings) | {"messages": turns, "stream": False}
    answer = call_native_api(endpoint, "/api/chat", body)
    return Output(answer["message"]["content"], _reason(answer), _tokens(answer))


def window_of(endpoint: Endpoint, wanted: int | None) -> int | None:
    """Ollama gives a model any window up to its trained length. Unless one is `wanted`, keep the one it has loaded."""
    if wanted:
        details = call_native_api(endpoint, "/api/show", {"model": endpoint.model})["model_info"]
        return min(wanted, int(details[f"{details['general.architecture']}.context_length"]))
    names = (endpoint.model, f"{endpoint.model}:latest")
    loaded = call_native_api(endpoint, "/api/ps")["models"]
    return next((each.get("context_length") for each in loaded if each["name"] in names), None)


def _request(endpoint: Endpoint, max_tokens: int, settings: dict[str, Any]) -> dict[str, Any]:
    """Without `truncate` and `shift`, a text that does not fit is an error, and nothing is dropped unseen."""
    options = settings | {"num_predict": max_tokens} | ({"num_ctx": endpoint.window} if endpoint.window else {})
    return {"model": endpoint.model, "truncate": False, "shift": False, "options": options}


def _reason(answer: dict[str, Any]) -> str | None:
    return answer.get("done_reason", "stop") if answer.get("done") else None


def _tokens(answer: dict[str, Any]) -> Tokens | None:
    return (answer.get("prompt_eval_count", 0), answer["eval_count"]) if "eval_count" in answer else None
