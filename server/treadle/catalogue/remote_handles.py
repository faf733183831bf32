"""Handles on remote language models, with the same interface as local ones."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from typing import Any

from treadle.backends.engine.requests import Draw, Facts, Growth, Healing, Peek, Sampler, Score, Token, merged
from treadle.backends.engine.window import Window
from treadle.backends.remote.endpoint import Endpoint
from treadle.catalogue.handles import LanguageModel
from treadle.catalogue.metering import metered
from treadle.errors import Refused
from treadle.subprocesses.child import Child

remote = Child("remote model")


@dataclass(frozen=True, kw_only=True)
class _Remote(LanguageModel):
    endpoint: Endpoint
    window: int

    def facts(self) -> Facts:
        return Facts(self.window, parameters=0, chats=False, network=self.endpoint.protocol, device="remote")

    def healing(self, context: list[int]) -> Healing | None:
        """Healing takes the model's whole distribution, which a remote one does not give."""
        return None

    def draw_ahead(self, *requests: Draw) -> None:
        """Nothing is drawn ahead on another's server, where it may cost money."""

    def unload(self) -> None:
        """Nothing of it is loaded here."""


def _require_plain_sampling(request: Draw) -> None:
    """Only temperature and top-p are sent to servers. Ignoring another setting would give drafts that break it."""
    sent = Sampler(
        request.sampler.temperature, request.sampler.top_p, repetition_window=request.sampler.repetition_window
    )
    if request.sampler != sent or request.banned or request.prefix or request.stop.doubt is not None:
        raise Refused("A remote model takes only temperature and top-p. Choose a local model for the other settings.")


class TokenEndpointModel(_Remote):
    """A model on a llama.cpp or vLLM server, which both draws and prices. `weights` gives only the tokenizer."""

    def _read(self, requests: Sequence[Score | Peek]) -> list[Any]:
        return list(
            remote.call(
                "treadle.backends.remote.token_completions:read", self.endpoint, self.weights, self.window, requests
            )
        )

    @metered
    def stream(self, request: Draw) -> Generator[list[Growth], None, None]:
        _require_plain_sampling(request)
        return remote.stream(
            "treadle.backends.remote.token_completions:draw", self.endpoint, self.weights, self.window, request
        )


@dataclass(frozen=True, kw_only=True)
class TextEndpointModel(_Remote):
    """A model on an endpoint that only writes text. The local model `weights` tokenises and prices it."""

    spending: Callable[[tuple[int, int]], AbstractContextManager[Any]]

    @metered
    def stream(self, request: Draw) -> Generator[list[Growth], None, None]:
        _require_plain_sampling(request)
        drafts = [list(begun) for begun in request.begun] or [[] for _ in request.seeds]
        window = Window(max(1, self.window - request.stop.max_tokens))
        seen = window.view(request.context, window.start(len(request.context)))
        opening = self.decode(seen[1:] if seen[:1] == self.ids("", opening=True) else seen) or "\n"
        begun = [self.decode(ids) for ids in drafts]
        stops = [replace(request.stop, max_tokens=max(1, request.stop.max_tokens - len(ids))) for ids in drafts]
        prompts, drafts = [opening + text for text in begun], [[] for _ in drafts]
        if any(begun):
            yield self._priced(request, drafts, [(index, text, None) for index, text in enumerate(begun)])
        # Some servers' streams report no token counts, so the worst case is charged.
        worst = sum(len(prompt.encode()) for prompt in prompts), sum(stop.max_tokens for stop in stops)
        batches = remote.stream(
            "treadle.backends.remote.text_completions:draw",
            self.endpoint,
            prompts,
            request.seeds,
            stops,
            request.sampler,
        )
        with self.spending(worst), closing(batches):
            for chunks in batches:
                yield self._priced(request, drafts, chunks)

    def _priced(self, request: Draw, drafts: list[list[int]], chunks: list[tuple[int, str, Any]]) -> list[Growth]:
        pieces, asked = [self.encode(text) for _, text, _ in chunks], []
        for (index, _, _), own in zip(chunks, pieces, strict=True):
            ids = [piece.id for piece in own]
            asked.append(Score(request.context + drafts[index], ids, alternatives=request.alternatives))
            drafts[index] += ids
        growths = []
        for (index, _, finish), own, scores in zip(chunks, pieces, self.score(*asked), strict=True):
            others = scores.alternatives or [()] * len(own)
            tokens = [
                Token(each.id, each.text, bits, rest) for each, bits, rest in zip(own, scores.bits, others, strict=True)
            ]
            growths.append(Growth(index, tokens, finish))
        return merged(growths)
