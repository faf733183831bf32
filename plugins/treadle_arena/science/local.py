"""A local chat or base model as a player."""

import re
import threading
import time
from concurrent.futures import Future
from functools import cached_property, lru_cache

from treadle.sdk.language import Draw, Facts, LanguageModel, Message, Piece, Sampler, Score, Stop
from treadle_arena.science.players import Ask, Failure, Player, Spec
from treadle_arena.science.transcript import Line
from treadle_arena.science.word_maps import IMPOSSIBLE_BITS, Word, words_of

GATHER_SECONDS = 0.03
LABELS = {"user": "Question:", "assistant": "Answer:"}
_STOPS = tuple(f"\n{label}" for label in LABELS.values())
_NEXT_TURN = re.compile("|".join(_STOPS))
_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)


def local_player(spec: Spec, model: LanguageModel) -> Player:
    local = _Local(model, Sampler(1 if spec.temperature is None else spec.temperature, spec.top_p or 1))
    return Player(spec, local.speak, local.read, local.read_words)


def plain_transcript(messages: tuple[Message, ...]) -> str:
    """A conversation as text for a base model. Each message is kept to one line, so that none can forge a turn."""
    lines = [f"{LABELS[message.role]} {' '.join(message.text.split())}" for message in messages]
    return "\n".join([*lines, LABELS["assistant"]])


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text)


class _Local:
    def __init__(self, model: LanguageModel, sampler: Sampler) -> None:
        self._model, self._sampler = model, sampler
        self._gathering: dict[object, list[tuple[Ask, Future[Line]]]] = {}
        self._lock = threading.Lock()
        self._context = lru_cache(64)(self._encode)

    @cached_property
    def _facts(self) -> Facts:
        return self._model.facts()

    def speak(self, ask: Ask) -> Line:
        """Calls that arrive together with the same context become one draw, each under its own seed."""
        key, answer = (ask.messages, ask.max_tokens), Future[Line]()
        with self._lock:
            group = self._gathering.setdefault(key, [])
            group.append((ask, answer))
        if group[0][1] is answer:
            time.sleep(GATHER_SECONDS)
            with self._lock:
                del self._gathering[key]
            try:
                for (_, waiting), line in zip(group, self._draw([each for each, _ in group]), strict=True):
                    waiting.set_result(line)
            except BaseException as error:
                for _, waiting in group:
                    waiting.set_exception(error)
        return answer.result()

    def read(self, messages: tuple[Message, ...], reply: str) -> tuple[float, float, int]:
        tokens = [piece.id for piece in self._pieces(reply)]
        context = self._fitting(messages, len(tokens))
        [scores] = self._model.score(Score(context, tokens, self._sampler, moments=True))
        excess = min(sum(scores.bits) - sum(scores.entropy), IMPOSSIBLE_BITS)
        return excess, sum(scores.variance), len(context) + len(tokens)

    def read_words(self, messages: tuple[Message, ...], reply: str) -> list[Word]:
        pieces = self._pieces(reply)
        context, tokens = self._fitting(messages, len(pieces)), [piece.id for piece in pieces]
        [scores] = self._model.score(Score(context, tokens, self._sampler, alternatives=1, moments=True))
        return words_of(pieces, scores)

    def _pieces(self, reply: str) -> list[Piece]:
        return self._model.encode(reply if self._facts.chats else f" {reply}")

    def _draw(self, asks: list[Ask]) -> list[Line]:
        chats, length = self._facts.chats, asks[0].max_tokens
        context = self._fitting(asks[0].messages, length)
        request = Draw(context, [ask.seed for ask in asks], Stop(length, () if chats else _STOPS), self._sampler)
        texts, tokens, cut = [""] * len(asks), [len(context)] * len(asks), [False] * len(asks)
        for report in self._model.stream(request):
            for growth in report:
                texts[growth.draft] += "".join(token.text for token in growth.tokens)
                tokens[growth.draft] += len(growth.tokens)
                cut[growth.draft] = growth.finish == "length"
                asks[growth.draft].on_text(texts[growth.draft])
        said = [without_reasoning(text) if chats else _NEXT_TURN.split(text)[0] for text in texts]
        return [Line(kind=ask.kind, text=said[i], tokens=tokens[i], cut=cut[i]) for i, ask in enumerate(asks)]

    def _fitting(self, messages: tuple[Message, ...], more: int) -> list[int]:
        """The context's tokens. One longer than the window fails, because the engine would drop the instructions."""
        context = self._context(messages)
        if (needed := len(context) + more) > self._facts.window:
            raise Failure("overflow", f"This takes {needed:,} tokens, and the model sees {self._facts.window:,}.")
        return context

    def _encode(self, messages: tuple[Message, ...]) -> list[int]:
        if self._facts.chats:
            return self._model.chat_context(list(messages))
        return self._model.ids(plain_transcript(messages), opening=True)
