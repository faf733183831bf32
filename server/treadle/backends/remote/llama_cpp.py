"""llama.cpp's own /completion API.

A *fragment* is a token that holds part of a character. llama.cpp reports no probability for one, and some versions
answer 500 when they generate one. In both cases we ask for the whole distribution at that position.
"""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from treadle.backends.engine.requests import Sampler
from treadle.backends.remote.clients import call_native_api
from treadle.backends.remote.endpoint import ChatFailure, Endpoint
from treadle.backends.remote.sampler_settings import explicit_settings
from treadle.backends.remote.steps import Step

EVERY_TOKEN = 10**6


@dataclass(frozen=True)
class LlamaCpp:
    endpoint: Endpoint
    most_alternatives = 1000

    def tokenise(self, text: str) -> list[int]:
        body = {"model": self.endpoint.model, "content": text, "add_special": False}
        return list(call_native_api(self.endpoint, "/tokenize", body)["tokens"])

    def sample(
        self, context: list[int], count: int, top: int, sampler: Sampler, seed: bytes, position: int
    ) -> tuple[list[Step], bool]:
        """Up to `count` tokens, and whether the text ended there."""
        settings = explicit_settings(self.endpoint, sampler, seed, position)
        if answer := self._complete(context, count, top, settings):
            return self._read(context, answer, top)
        # The server failed on a fragment. Replay the same seed to find where, since a new seed would bias the draw.
        steps: list[Step] = []
        while len(steps) + 1 < count and (answer := self._complete(context, len(steps) + 1, top, settings)):
            steps, ended = self._read(context, answer, top)
            if ended:
                return steps, True
        return [*steps, self._fragment(context + [step.token for step in steps], sampler, settings["seed"])], False

    def score(self, context: list[int], tokens: list[int], top: int) -> list[Step]:
        """llama.cpp cannot score a prompt. So force each token with a logit bias, and read its unbiased logprob."""
        steps = []
        for at, token in enumerate(tokens):
            before = context + tokens[:at]
            listed = self._forced(before, token, top)
            for length in (self.most_alternatives, EVERY_TOKEN):
                if token not in listed:
                    listed = self._forced(before, self.tokenise("a")[0], length)
            steps.append(_step(token, listed))
        return steps

    def _read(self, context: list[int], answer: Any, top: int) -> tuple[list[Step], bool]:
        ended = answer["stop_type"] == "eos"
        tokens = answer["tokens"][: len(answer["tokens"]) - ended]
        reported, steps = answer.get("completion_probabilities", []), []
        whole = len(reported) == len(answer["tokens"])
        for at, token in enumerate(tokens):
            steps += [_step(token, _listed(reported[at]))] if whole else self.score(context + tokens[:at], [token], top)
        return steps, ended

    def _fragment(self, context: list[int], sampler: Sampler, seed: int) -> Step:
        """The next token under `sampler`, given that it is a fragment.

        A repetition penalty is left out here. It acts on logits, which the server does not give.
        """
        listed = self._forced(context, self.tokenise("a")[0], EVERY_TOKEN)
        ranked = sorted(listed.values(), key=lambda each: -each["logprob"])
        logprobs = np.array([each["logprob"] for each in ranked])
        weights = np.exp((logprobs - logprobs[0]) / max(sampler.temperature, 1e-6))
        weights[sampler.top_k or len(weights) :] = 0
        weights[(weights.cumsum() - weights >= sampler.top_p * weights.sum()) | (weights < sampler.min_p)] = 0
        fragments = weights * [_is_fragment(bytes(each["bytes"])) for each in ranked]
        chosen = random.Random(seed).choices(ranked, (fragments if fragments.any() else weights).tolist())[0]
        return _step(chosen["id"], listed)

    def _forced(self, context: list[int], token: int, top: int) -> dict[int, Any]:
        settings = explicit_settings(self.endpoint, Sampler(temperature=0), b"", 0) | {"logit_bias": [[token, 1000]]}
        reported = (self._complete(context, 1, top, settings) or {}).get("completion_probabilities")
        return _listed(reported[0]) if reported else {}

    def _complete(self, context: list[int], count: int, top: int, settings: dict[str, Any]) -> Any:
        """The server's answer, or None if it failed on a fragment."""
        asked = {"model": self.endpoint.model, "prompt": context, "n_predict": count, "n_probs": max(1, top)}
        wanted = {"post_sampling_probs": False, "return_tokens": True, "cache_prompt": True}
        try:
            return call_native_api(self.endpoint, "/completion", asked | wanted | settings)
        except ChatFailure as failure:
            if "Failed to parse input" in failure.message or "does not match the expected" in failure.message:
                return None
            raise


def _listed(entry: Any) -> dict[int, Any]:
    return {each["id"]: each for each in [entry, *entry["top_logprobs"]]}


def _step(token: int, listed: dict[int, Any]) -> Step:
    return Step(token, {other: each["logprob"] for other, each in listed.items()})


def _is_fragment(spelling: bytes) -> bool:
    return spelling.decode(errors="ignore").encode() != spelling
