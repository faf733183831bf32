"""Making a chat-only model continue a text: as the start of its own reply (a prefill), or by an instruction."""

import unicodedata
from typing import Any

from treadle.backends.engine.requests import Message
from treadle.backends.remote import chat
from treadle.backends.remote.endpoint import Endpoint
from treadle.backends.remote.outputs import Output

PREFILL_REQUEST = "Write a long text. Give only the text itself."
INSTRUCTION = (
    "Continue the user's text from exactly where it stops, even in the middle of a sentence, in the same voice. "
    "Begin with the next word or punctuation mark. Give only the continuation: do not repeat the text or comment on it."
)
SHORTEST_ECHO, LONGEST_ECHO = 12, 400
"""A reply that begins with this many of the text's last characters is repeating them."""


def continue_text(endpoint: Endpoint, text: str, max_tokens: int, settings: dict[str, Any]) -> Output:
    written = text.rstrip()  # Anthropic rejects a prefill that ends in a space.
    messages = [Message("system", INSTRUCTION), Message("user", written)]
    if endpoint.continuation == "prefill":
        messages = [Message("user", PREFILL_REQUEST), *([Message("assistant", written)] if written else [])]
        if endpoint.protocol == "vllm" and written:
            settings = settings | {"continue_final_message": True, "add_generation_prompt": False}
    elif not written:
        messages = [Message("user", PREFILL_REQUEST)]
    reply, reason, tokens = chat.ask(endpoint, messages, max_tokens + endpoint.reasoning_tokens, settings)
    more = _without_echo(written, reply)
    if written != text or not written:
        more = more.lstrip()
    elif endpoint.continuation == "instruction" and more == reply and _needs_space(written, more):
        more = f" {more}"
    return Output(more, reason or "stop", tokens)


def _without_echo(text: str, reply: str) -> str:
    """Some servers return the prefill too, and an instructed model often starts by repeating the last sentence."""
    start, whole = reply.lstrip(), text.lstrip()
    endings = [whole, *(whole[-size:] for size in range(LONGEST_ECHO, SHORTEST_ECHO - 1, -1))]
    return next((start.removeprefix(ending) for ending in endings if ending and start.startswith(ending)), reply)


def _needs_space(text: str, reply: str) -> bool:
    """A reply never begins with a space, even where its first word needs one. Chinese and Japanese need none."""
    if not reply or unicodedata.east_asian_width(text[-1]) in ("W", "F") or text[-1] in "([“‘—-/":
        return False
    in_quotes = text.rpartition("\n")[2].count('"') % 2 == 1
    if text[-1] == '"' and in_quotes:
        return False
    return reply[0].isalnum() or reply[0] in "([“‘*" or (reply[0] == '"' and not in_quotes)
