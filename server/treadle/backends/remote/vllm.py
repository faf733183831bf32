"""vLLM's completions API, with its extensions for token ids and the log-probabilities of a prompt."""

from dataclasses import dataclass
from typing import Any

from treadle.backends.engine.requests import Sampler
from treadle.backends.remote.clients import call_native_api, translated_errors
from treadle.backends.remote.endpoint import Endpoint
from treadle.backends.remote.sampler_settings import explicit_settings
from treadle.backends.remote.steps import Step


@dataclass(frozen=True)
class Vllm:
    endpoint: Endpoint
    most_alternatives = 20
    """Its default `max_logprobs`."""

    def tokenise(self, text: str) -> list[int]:
        body = {"model": self.endpoint.model, "prompt": text, "add_special_tokens": False}
        return list(call_native_api(self.endpoint, "/tokenize", body)["tokens"])

    def sample(
        self, context: list[int], count: int, top: int, sampler: Sampler, seed: bytes, position: int
    ) -> tuple[list[Step], bool]:
        settings = explicit_settings(self.endpoint, sampler, seed, position)
        choice = self._complete(context, count, settings | {"logprobs": top, "return_tokens_as_token_ids": True})
        found, ended = choice["logprobs"], choice["finish_reason"] == "stop"
        steps = [
            Step(_id(token), {_id(name): value for name, value in {**others, token: logprob}.items()})
            for token, logprob, others in zip(
                found["tokens"], found["token_logprobs"], found["top_logprobs"], strict=True
            )
        ]
        return steps[: len(steps) - ended], ended

    def score(self, context: list[int], tokens: list[int], top: int) -> list[Step]:
        choice = self._complete(context + tokens, 1, {"prompt_logprobs": top})
        return [
            Step(token, {int(name): each["logprob"] for name, each in row.items()})
            for token, row in zip(tokens, choice["prompt_logprobs"][len(context) :], strict=True)
        ]

    def _complete(self, context: list[int], count: int, more: dict[str, Any]) -> Any:
        with translated_errors(self.endpoint):
            body = {"model": self.endpoint.model, "prompt": context, "max_tokens": count} | more
            return call_native_api(self.endpoint, "/v1/completions", body)["choices"][0]


def _id(name: str) -> int:
    return int(name.removeprefix("token_id:"))
