"""Answers for `MockService` that follow each service's docs or source."""

from tests.support.endpoints import said, wrote

MISSING = 404, {"error": "not found"}


def ollama(path, body):
    """Only `raw` skips the template, options default to its own, and only `truncate: false` reports an overflow."""
    options = {"num_ctx": 4096, "top_k": 40} | body.get("options", {})
    too_long = len(str(body.get("prompt") or body.get("messages"))) > 4 * options["num_ctx"]
    if too_long and body.get("truncate") is False:
        return 400, {"error": "the input length exceeds the context length"}
    done = {"done": True, "done_reason": "stop", "prompt_eval_count": 4000, "eval_count": 3}
    words = [" and", " on\u2028", "ward"] if body.get("raw") else ["Sure", "!"]
    return {
        "/v1/models": (200, {"data": [{"id": "far:latest", "owned_by": "library"}]}),
        "/v1/completions": wrote("Sure", "!"),
        "/v1/chat/completions": said("Hello.", tokens=(4000, 3)),
        "/api/ps": (200, {"models": [{"name": "far:latest", "context_length": 4096}]}),
        "/api/show": (200, {"model_info": {"general.architecture": "llama", "llama.context_length": 8192}}),
        "/api/generate": (200, [*({"response": word, "done": False} for word in words), {"response": "", **done}]),
        "/api/chat": (200, {"message": {"role": "assistant", "content": "Hello."}, **done}),
    }.get(path, MISSING)


def llama_router(path, body):
    return {
        "/props": (200, {"role": "router", "default_generation_settings": {"params": None, "n_ctx": 0}}),
        "/props?model=far": (200, {"default_generation_settings": {"n_ctx": 8192}}),
        "/v1/models": (200, {"data": [{"id": "far", "owned_by": "llamacpp"}]}),
        "/v1/completions": wrote(" on"),
    }.get(path, MISSING)


def lm_studio():
    """It loads a model on first use, with less than its largest window, and answers any path with 200."""
    card = {"id": "far", "type": "llm", "state": "not-loaded", "max_context_length": 131072}

    def answer(path, body):
        if path == "/v1/completions":
            card.update(state="loaded", loaded_context_length=4096)
            return wrote(" on")
        if path == "/api/v0/models":
            return 200, {"data": [card, {"id": "embedder", "type": "embeddings", "max_context_length": 512}]}
        return 200, {"error": f"Unexpected endpoint or method. (GET {path})"}

    return answer


def openrouter(completion=None, reply=None):
    card = {
        "id": "far",
        "context_length": 32768,
        "top_provider": {"context_length": 16384},
        "pricing": {"prompt": "0.0000002", "completion": "0.0000008"},
        "supported_parameters": ["max_tokens", "temperature", "top_p", "min_p", "seed"],
    }
    router = card | {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}}
    return lambda path, body: {
        "/v1/models": (200, {"data": [card, router]}),
        "/v1/completions": completion or wrote(" on"),
        "/v1/chat/completions": reply or said("Hello."),
    }.get(path, MISSING)


def plain(answer):
    """A server with completions and nothing else."""
    return lambda path, body: answer(body) if path.endswith("/completions") else MISSING
