"""Turning the text that a server writes into tokens that a local model has priced."""

import re
from collections.abc import Iterable

from treadle.backends.engine.requests import Draw, Finish, Growth, Score, Token
from treadle.backends.remote.outputs import Chunk
from treadle.catalogue.handles import LanguageModel

_WHOLE_WORDS = re.compile(r".*\S(?= \S)", re.DOTALL)
"""Tokenizers split before a space between two words, so text that comes later cannot change these tokens."""


class StandIn:
    """Prices the drafts of one draw. Each gets the tokens of its whole text, however that text arrives."""

    def __init__(self, model: LanguageModel, request: Draw) -> None:
        self._model, self._request = model, request
        self._ids: list[list[int]] = [[] for _ in request.seeds]
        self._unpriced = ["" for _ in request.seeds]

    def add(self, chunks: Iterable[Chunk]) -> list[Growth]:
        finishes: dict[int, Finish | None] = {}
        for chunk in chunks:
            self._unpriced[chunk.draft] += chunk.text
            finishes[chunk.draft] = chunk.finish
        ready = {}
        for draft, finish in finishes.items():
            if finish:
                ready[draft] = self._unpriced[draft]
            elif words := _WHOLE_WORDS.match(self._unpriced[draft]):
                ready[draft] = words[0]
        return self._priced(ready, finishes)

    def rest(self) -> list[Growth]:
        """The last words of drafts that will never finish."""
        return self._priced({draft: text for draft, text in enumerate(self._unpriced) if text}, {})

    def _priced(self, texts: dict[int, str], finishes: dict[int, Finish | None]) -> list[Growth]:
        pieces, asked = {draft: self._model.encode(text) for draft, text in texts.items()}, []
        for draft, own in pieces.items():
            ids = [piece.id for piece in own]
            asked.append(Score(self._request.context + self._ids[draft], ids, alternatives=self._request.alternatives))
            self._ids[draft] += ids
            self._unpriced[draft] = self._unpriced[draft][len(texts[draft]) :]
        growths = []
        for (draft, own), scores in zip(pieces.items(), self._model.score(*asked) if asked else [], strict=True):
            others = scores.alternatives or [()] * len(own)
            tokens = [
                Token(each.id, each.text, bits, rest) for each, bits, rest in zip(own, scores.bits, others, strict=True)
            ]
            growths.append(Growth(draft, tokens, finishes.get(draft)))
        return growths
