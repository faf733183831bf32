"""The official clients, with their errors turned into `ChatFailure`. Retrying is left to callers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import anthropic
import openai

from treadle.backends.remote.endpoint import ChatFailure, Endpoint


# A key is always given, or the clients would send one from the environment to whatever server this is.
@lru_cache
def openai_client(endpoint: Endpoint) -> openai.OpenAI:
    return openai.OpenAI(base_url=endpoint.url, api_key=endpoint.key or "none", timeout=endpoint.timeout, max_retries=0)


@lru_cache
def anthropic_client(endpoint: Endpoint) -> anthropic.Anthropic:
    return anthropic.Anthropic(
        base_url=endpoint.url, api_key=endpoint.key or "none", timeout=endpoint.timeout, max_retries=0
    )


@contextmanager
def translated_errors(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (openai.APIStatusError, anthropic.APIStatusError) as error:
        raise endpoint.error_response(error.status_code, error.response.text) from None
    except (openai.APIConnectionError, anthropic.APIConnectionError) as error:
        raise endpoint.no_response(isinstance(error, openai.APITimeoutError | anthropic.APITimeoutError)) from None
    except openai.APIError as error:  # A failure inside a stream that began with 200.
        raise endpoint.error_response(500, error.message) from None
    except (json.JSONDecodeError, AttributeError, LookupError, TypeError) as error:
        problem = f"The server of {endpoint.model} gave an answer of the wrong shape ({type(error).__name__})."
        raise ChatFailure("rejected", problem, None) from None


def call_native_api(endpoint: Endpoint, path: str, body: dict[str, Any] | None = None) -> Any:
    """GET a path, or POST `body` to it. The path starts at the server's root, not at its /v1."""
    client, url = openai_client(endpoint), endpoint.url.rstrip("/").removesuffix("/v1") + path
    with translated_errors(endpoint):
        return client.get(url, cast_to=object) if body is None else client.post(url, cast_to=object, body=body)
