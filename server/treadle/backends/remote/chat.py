"""One reply from a chat service. No sampling option is sent unless it was set, since some models reject them."""

import re
from typing import Any

from treadle.backends.engine.requests import Message
from treadle.backends.remote import ollama
from treadle.backends.remote.clients import anthropic_client, call_api, translated_errors
from treadle.backends.remote.endpoint import ChatFailure, Endpoint, Tokens
from treadle.backends.remote.outputs import OUT_OF_TOKENS, REFUSALS, Output, usage_of
from treadle.text import storable

# Reasoning is removed, since it can reveal the model's instructions. Some templates put <think> in the prompt.
_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_MOST_CHARACTERS_IN_A_TOKEN = 12


def reply(
    endpoint: Endpoint, messages: list[Message], max_tokens: int, sampling: dict[str, Any]
) -> tuple[str, Tokens | None]:
    """The reply's text, and the input and output tokens if the service counts them."""
    text, _, tokens = ask(endpoint, messages, max_tokens, sampling)
    if not text.strip():
        raise ChatFailure("empty", f"{endpoint.model} gave an empty reply.", tokens)
    return text.strip(), tokens


def ask(endpoint: Endpoint, messages: list[Message], max_tokens: int, sampling: dict[str, Any]) -> Output:
    """The reply with its spaces. It may be empty, if the model chose to say nothing."""
    send = {"anthropic": _anthropic, "ollama": ollama.chat}.get(endpoint.protocol, _openai)
    with translated_errors(endpoint):
        text, reason, tokens = send(endpoint, _turns(messages), max_tokens, sampling)
        text = storable(_REASONING.sub("", text))
    if reason in REFUSALS:
        raise ChatFailure("refusal", f"{endpoint.model} refused to answer.", tokens)
    if not text.strip() and reason in OUT_OF_TOKENS:
        raise ChatFailure("empty", f"{endpoint.model} gave an empty reply. Its token budget went on reasoning.", tokens)
    # Some servers cut a long prompt without an error. The only sign is too low a count of input tokens.
    sent = sum(len(" ".join(message.text.split())) for message in messages)
    was_cut = text.strip() and tokens and 0 < tokens[0] < sent / _MOST_CHARACTERS_IN_A_TOKEN
    if reason == "model_context_window_exceeded" or was_cut:
        raise ChatFailure("overflow", f"The conversation is too long for {endpoint.model}.", tokens)
    return Output(text, reason, tokens)


def openai_request(endpoint: Endpoint) -> dict[str, Any]:
    """What every OpenAI-style request holds. By default OpenRouter cuts the middle out of a prompt that is too long."""
    whole = {"plugins": [{"id": "context-compression", "enabled": False}]}
    return {"model": endpoint.model} | (whole if endpoint.protocol == "openrouter" else {})


def _openai(endpoint: Endpoint, turns: list[dict[str, str]], max_tokens: int, sampling: dict[str, Any]) -> Output:
    request = openai_request(endpoint) | {"messages": turns} | sampling
    try:
        answer = call_api(endpoint, "/chat/completions", request | {"max_tokens": max_tokens})
    except ChatFailure as failure:
        if "max_completion_tokens" not in failure.message:
            raise
        answer = call_api(endpoint, "/chat/completions", request | {"max_completion_tokens": max_tokens})
    if error := endpoint.error_in(answer):
        wrote = any(choice.get("message", {}).get("content") for choice in answer.get("choices") or [])
        raise ChatFailure(error.kind, error.message, usage_of(answer) if wrote else (0, 0))
    choice = answer["choices"][0]
    content = choice["message"].get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    reason = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    return Output(content, reason, usage_of(answer))


def _anthropic(endpoint: Endpoint, turns: list[dict[str, str]], max_tokens: int, sampling: dict[str, Any]) -> Output:
    request: dict[str, Any] = {"messages": [turn for turn in turns if turn["role"] != "system"]}
    if system := "\n\n".join(turn["content"] for turn in turns if turn["role"] == "system"):
        request["system"] = system
    answer = anthropic_client(endpoint).messages.create(
        model=endpoint.model, max_tokens=max_tokens, extra_body=sampling, **request
    )
    text = "".join(block.text for block in answer.content if block.type == "text")
    return Output(text, answer.stop_reason, (answer.usage.input_tokens, answer.usage.output_tokens))


def _turns(messages: list[Message]) -> list[dict[str, str]]:
    """Some chat templates reject two turns in a row from one side, so those are joined."""
    turns: list[dict[str, str]] = []
    for message in messages:
        if turns and turns[-1]["role"] == message.role:
            turns[-1]["content"] += f"\n\n{message.text}"
        else:
            turns.append({"role": message.role, "content": message.text})
    return turns
