"""The rule that ends a draft."""

from treadle.backends.engine.requests import Finish, Stop
from treadle.text import ends_paragraph, ends_sentence, ends_word

_ENDS = {"word": ends_word, "sentence": ends_sentence, "paragraph": ends_paragraph}


class StopRule:
    def __init__(self, stop: Stop) -> None:
        self._stop = stop
        self._text = ""
        self._boundaries = 0

    def after(self, added: str, tokens: int) -> Finish | None:
        """Whether the draft ends now that it has gained `added`, and has that many `tokens`."""
        stop, before = self._stop, self._text
        self._text += added
        if any(string in self._text[max(0, len(before) - len(string) + 1) :] for string in stop.strings):
            return "stop"
        ends = _ENDS.get(stop.boundary)
        if ends and tokens >= stop.min_tokens and ends(self._text) and not ends(before):
            self._boundaries += 1
            if self._boundaries == stop.boundaries:
                return "stop"
        return "length" if tokens >= stop.max_tokens else None
