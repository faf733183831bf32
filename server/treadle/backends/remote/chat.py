"""One reply from a chat service. No sampling option is sent unless it was set, since some models reject them."""

import re
from typing import Any

import openai

from treadle.backends.engine.requests import Message
from treadle.backends.remote.clients import anthropic_client, openai_client, translated_errors
from treadle.backends.remote.endpoint import ChatFailure, Endpoint
from treadle.text import storable

# Reasoning is removed, since it can reveal the model's instructions. Some templates put <think> in the prompt.
_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_MOST_CHARACTERS_IN_A_TOKEN = 12


def reply(
    endpoint: Endpoint, messages: list[Message], max_tokens: int, sampling: dict[str, float]
) -> tuple[str, tuple[int, int] | None]:
    """The reply's text, and the input and output tokens if the service counts them."""
    ask = _anthropic if endpoint.protocol == "anthropic" else _openai
    with translated_errors(endpoint):
        text, reason, tokens = ask(endpoint, messages, max_tokens, sampling)
    text = storable(_REASONING.sub("", text).strip())
    if reason in ("refusal", "content_filter"):
        raise ChatFailure("refusal", f"{endpoint.model} refused to answer.", tokens)
    if not text:
        why = " Its token budget went on reasoning." if reason in ("length", "max_tokens") else ""
        raise ChatFailure("empty", f"{endpoint.model} gave an empty reply.{why}", tokens)
    # Ollama truncates a long prompt without an error. The only sign is too low a count of input tokens.
    sent = sum(len(" ".join(message.text.split())) for message in messages)
    if reason == "model_context_window_exceeded" or (tokens and 0 < tokens[0] < sent / _MOST_CHARACTERS_IN_A_TOKEN):
        raise ChatFailure("overflow", f"The conversation is too long for {endpoint.model}.", tokens)
    return text, tokens


def _openai(
    endpoint: Endpoint, messages: list[Message], max_tokens: int, sampling: dict[str, float]
) -> tuple[str, str | None, tuple[int, int] | None]:
    create = openai_client(endpoint).chat.completions.create
    request: dict[str, Any] = {"model": endpoint.model, "messages": _turns(messages), **sampling}
    try:
        answer = create(**request, max_tokens=max_tokens)
    except openai.BadRequestError as error:
        if "max_completion_tokens" not in error.message:
            raise
        answer = create(**request, max_completion_tokens=max_tokens)
    choice, usage = answer.choices[0], answer.usage
    reason = "refusal" if choice.message.refusal else choice.finish_reason
    return choice.message.content or "", reason, (usage.prompt_tokens, usage.completion_tokens) if usage else None


def _anthropic(
    endpoint: Endpoint, messages: list[Message], max_tokens: int, sampling: dict[str, float]
) -> tuple[str, str | None, tuple[int, int] | None]:
    request: dict[str, Any] = {"messages": _turns([message for message in messages if message.role != "system"])}
    if system := "\n\n".join(message.text for message in messages if message.role == "system"):
        request["system"] = system
    answer = anthropic_client(endpoint).messages.create(
        model=endpoint.model, max_tokens=max_tokens, extra_body=sampling, **request
    )
    text = "".join(block.text for block in answer.content if block.type == "text")
    return text, answer.stop_reason, (answer.usage.input_tokens, answer.usage.output_tokens)


def _turns(messages: list[Message]) -> list[dict[str, str]]:
    """Some chat templates reject two turns in a row from one side, so those are joined."""
    turns: list[dict[str, str]] = []
    for message in messages:
        if turns and turns[-1]["role"] == message.role:
            turns[-1]["content"] += f"\n\n{message.text}"
        else:
            turns.append({"role": message.role, "content": message.text})
    return turns
