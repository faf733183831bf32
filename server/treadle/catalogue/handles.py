"""Handles on models. The engines live in one child process, which these call. No Django here."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import (
    Alternative,
    Draw,
    Facts,
    Growth,
    Message,
    Peek,
    Piece,
    Score,
    Scores,
    Token,
)
from treadle.catalogue.metering import metered
from treadle.subprocesses import routes
from treadle.subprocesses.child import Crashed, finish
from treadle.subprocesses.compute import ask


def _route(function: str, weights: Weights) -> tuple[list[str], str, str, Weights]:
    return (
        [routes.ability_for(weights.source), routes.ANY_MODEL],
        "models",
        f"treadle.backends.engine.service:{function}",
        weights,
    )


def _call(function: str, weights: Weights, *args: Any) -> Any:
    return routes.call(*_route(function, weights), *args)


@dataclass(frozen=True)
class LanguageModel:
    """Every method waits for the model, so never call one inside a transaction."""

    weights: Weights
    background: bool = False
    name: str = field(default="", compare=False)
    """In the catalogue, under which its tokens are counted."""

    def facts(self) -> Facts:
        facts: Facts = _call("facts", self.weights)
        return facts

    def encode(self, text: str, opening: bool = False) -> list[Piece]:
        """Tokenise `text` by itself; the pieces' texts join to it. The `opening` of a context is never empty."""
        return list(_call("encode", self.weights, text, opening))

    def ids(self, text: str, opening: bool = False) -> list[int]:
        return [piece.id for piece in self.encode(text, opening)]

    def decode(self, tokens: list[int]) -> str:
        return str(_call("decode", self.weights, tokens))

    def chat_context(self, messages: list[Message]) -> list[int]:
        """The context in which a chat model writes its next turn."""
        return list(_call("chat_context", self.weights, messages))

    def score(self, *requests: Score) -> list[Scores]:
        """Requests given together are batched together."""
        return self._read(requests)

    def peek(self, request: Peek) -> list[tuple[Alternative, ...]]:
        return list(self._read([request])[0])

    def _read(self, requests: Sequence[Score | Peek]) -> list[Any]:
        return list(_call("read", self.weights, requests, self.background))

    @metered
    def stream(self, request: Draw) -> Generator[list[Growth], None, None]:
        """What the drafts gain, about every 50 ms. Closing the generator cancels the draw."""
        return routes.stream(*_route("draw", self.weights), request, self.background)

    def draw(self, request: Draw) -> list[list[Token]]:
        """The finished drafts."""
        drafts: list[list[Token]] = [[] for _ in request.seeds]
        for report in self.stream(request):
            for growth in report:
                drafts[growth.draft] += growth.tokens
        return drafts

    def unload(self) -> None:
        if routes.relay or routes.models.running:
            _call("unload", self.weights)


def embed(weights: Weights, texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors for a few texts. For thousands, use an `Encoder` inside `compute.run`."""
    return np.asarray(ask("treadle.backends.engine.encoders:embed", weights, list(texts)))


def loaded_models() -> list[dict[str, Any]]:
    """In a cluster, those of whichever worker answers."""
    if not (routes.relay or routes.models.running):
        return []
    try:
        return list(finish(routes.stream([routes.ANY_MODEL], "models", "treadle.backends.engine.service:status")))
    except Crashed:
        return []
