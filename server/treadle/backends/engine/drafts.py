"""One draft as it grows."""

from treadle.backends.engine.requests import Alternative, Finish, Growth, Stop, Token
from treadle.backends.engine.stops import StopRule
from treadle.backends.engine.vocabulary import LONGEST_CHARACTER, Detokenizer, Vocabulary


def longest(stop: Stop) -> int:
    """The most tokens that a draft can have. It may run a little over its length to finish a character."""
    return stop.max_tokens + LONGEST_CHARACTER - 1


class Draft:
    def __init__(self, index: int, stop: Stop, vocabulary: Vocabulary) -> None:
        self.index = index
        self.ids: list[int] = []
        self.finish: Finish | None = None
        self._stop = stop
        self._detokenizer = Detokenizer(vocabulary)
        self._rule = StopRule(stop)

    def may_stop(self) -> bool:
        return len(self.ids) >= max(1, self._stop.min_tokens) and not self._detokenizer.pending

    def end(self, finish: Finish) -> Growth:
        self.finish = finish
        return Growth(self.index, [], self.finish)

    def add(self, token: int, bits: float, alternatives: tuple[Alternative, ...], ban_bits: float = 0) -> Growth:
        self.ids.append(token)
        text = self._detokenizer.add(token, last=len(self.ids) == longest(self._stop))
        if not self._detokenizer.pending:
            self.finish = self._rule.after(text, len(self.ids))
        return Growth(self.index, [Token(token, text, bits, alternatives, ban_bits)], self.finish)
