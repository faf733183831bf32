"""Handles on models. Each method is a call to the process that holds the model. No Django here."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle import config
from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import (
    Alternative,
    Draw,
    Facts,
    Growth,
    Healing,
    Message,
    Peek,
    Piece,
    Score,
    Scores,
    Token,
)
from treadle.catalogue import model_process
from treadle.catalogue.token_meter import metered


@dataclass(frozen=True)
class LanguageModel:
    """Every method waits for the model, so never call one inside a transaction."""

    weights: Weights
    background: bool = False
    name: str = field(default="", compare=False)
    """Its name in the catalogue. Analytics count its tokens under this name."""

    def facts(self) -> Facts:
        facts: Facts = model_process.call("facts", self.weights)
        return facts

    def encode(self, text: str, opening: bool = False) -> list[Piece]:
        """Tokenise `text`. The pieces' texts add up to it. With `opening`, the result is never empty."""
        return list(model_process.call("encode", self.weights, text, opening))

    def ids(self, text: str, opening: bool = False) -> list[int]:
        return [piece.id for piece in self.encode(text, opening)]

    def decode(self, tokens: list[int]) -> str:
        return str(model_process.call("decode", self.weights, tokens))

    def chat_context(self, messages: list[Message]) -> list[int]:
        """The context in which a chat model writes its next turn."""
        return list(model_process.call("chat_context", self.weights, messages))

    def score(self, *requests: Score) -> list[Scores]:
        """Requests given together are batched together."""
        return self._read(requests)

    def peek(self, request: Peek) -> list[tuple[Alternative, ...]]:
        return list(self._read([request])[0])

    def healing(self, context: list[int]) -> Healing | None:
        """How to draw after a context that seems to end inside a token, as "extraordin" does. Otherwise None."""
        healing: Healing | None = model_process.call("heal", self.weights, context, self.background)
        return healing

    def _read(self, requests: Sequence[Score | Peek]) -> list[Any]:
        return list(model_process.call("read", self.weights, requests, self.background))

    @metered
    def stream(self, request: Draw) -> Generator[list[Growth], None, None]:
        """Yields the drafts' new tokens, about every 50 ms. Closing the generator cancels the draw."""
        return model_process.stream("draw", self.weights, request, self.background)

    def draw(self, request: Draw) -> list[list[Token]]:
        """The finished drafts."""
        drafts: list[list[Token]] = [[] for _ in request.seeds]
        for report in self.stream(request):
            for growth in report:
                drafts[growth.draft] += growth.tokens
        return drafts

    def draw_ahead(self, *requests: Draw) -> None:
        """Start these alternatives in idle time, so that a later `stream` of an equal request answers at once.

        It does not wait. Nothing of a request that is never streamed is stored, counted or shown.
        """
        if requests and config.draws_ahead():
            model_process.call("draw_ahead", self.weights, requests)

    def prepare(self) -> None:
        """Do the part of loading that needs none of the model's files."""
        model_process.call("prepare", self.weights)

    def unload(self) -> None:
        """On every worker."""
        model_process.call_all("unload", self.weights)


def embed(weights: Weights, texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors for a few texts. For thousands, use an `Encoder` inside `compute.run`."""
    return np.asarray(model_process.call("embed", weights, list(texts)), np.float32)


def loaded_models() -> list[dict[str, Any]]:
    """The status of each model that any worker has in memory."""
    return [status for statuses in model_process.call_all("status") for status in statuses]
