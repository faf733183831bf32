"""Drafts as plain text, from any OpenAI-compatible completions endpoint."""

from collections.abc import Generator, Iterator
from typing import Any

from treadle.backends.engine.requests import Finish, Sampler, Stop
from treadle.backends.engine.stops import StopRule
from treadle.backends.remote.clients import openai_client, translated_errors
from treadle.backends.remote.endpoint import Endpoint
from treadle.backends.remote.parallel import in_parallel
from treadle.backends.remote.sampler_settings import explicit_settings
from treadle.text import storable

Chunk = tuple[int, str, Finish | None]


def draw(
    endpoint: Endpoint, prompts: list[str], seeds: list[bytes], stops: list[Stop], sampler: Sampler
) -> Iterator[list[Chunk]]:
    def one(index: int) -> Generator[Chunk, None, None]:
        rule = StopRule(stops[index])
        body: dict[str, Any] = {"prompt": prompts[index], "max_tokens": stops[index].max_tokens}
        settings = explicit_settings(endpoint, sampler, seeds[index], 0)
        create = openai_client(endpoint).completions.create
        reason = None
        with (
            translated_errors(endpoint),
            create(model=endpoint.model, stream=True, extra_body=settings, **body) as chunks,
        ):
            for count, choice in enumerate((choice for chunk in chunks for choice in chunk.choices), 1):
                reason = choice.finish_reason or reason
                text = storable(choice.text or "")
                finish = rule.after(text, count) if text else None
                yield index, text, finish
                if finish:
                    return
        if reason is None:
            raise endpoint.error_response(500, "its stream broke off")
        yield index, "", "length" if reason == "length" else "end"

    yield from in_parallel([one(index) for index in range(len(prompts))])
