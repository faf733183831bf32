"""Making a new version out of typed text and passages of old ones. No model is asked for a price here."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise

from treadle_curation.science.spans import (
    FREE,
    Span,
    cuts,
    open_texts,
    text_of,
    tokens_spelling,
    without_trailing_spaces,
)

LONGEST_DIFF = 3000
"""In words. Comparing takes time that grows with its square."""


class Source:
    """Text that passages are taken from."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = [span for span in spans if span.text]
        self.text = text_of(self.spans)
        self._starts = [0, *accumulate(len(span.text) for span in self.spans)]

    def token_start(self, character: int) -> int:
        index = bisect_right(self._starts, character) - 1
        offset = self._starts[index]
        return offset + max(end for _, end in cuts([self.spans[index]]) if offset + end <= character)

    def cut(self, start: int, end: int) -> Iterator[Span | str]:
        """A range of characters, with whole tokens as spans and broken tokens as plain text."""
        for index in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            span, offset = self.spans[index], self._starts[index]
            low, high = max(start, offset), min(end, self._starts[index + 1])
            inside = [(tokens, offset + at) for tokens, at in cuts([span]) if low <= offset + at <= high]
            (first, left), (last, right) = (inside[0], inside[-1]) if inside else ((0, high), (0, high))
            yield from (self.text[low:left], span.part(first, last), self.text[right:high])


@dataclass(frozen=True)
class Passage:
    source: Source
    start: int
    end: int


@dataclass(frozen=True)
class Version:
    spans: list[Span]
    trailing: str
    leftovers: list[Span]
    """Empty spans that keep the choices of passages shorter than a token."""


def assemble(before: Sequence[Span], pieces: Iterable[Passage | str], tokenise: Callable[[str], Span]) -> Version:
    """The spans that follow `before`. Their `bits` are stale until they are priced again."""
    spans: list[Span] = []
    leftovers: list[Span] = []
    typed = ""
    for piece in pieces:
        if isinstance(piece, str):
            typed += piece
            continue
        # Deleting "cat " leaves the same text as deleting " cat", which breaks no token.
        start = piece.source.token_start(piece.start)
        if typed.endswith(missing := piece.source.text[start : piece.start]):
            typed = typed.removesuffix(missing)
        else:
            start = piece.start
        for part in piece.source.cut(start, piece.end):
            if isinstance(part, Span) and part.healed and (typed or not _follows_its_letters(part, [*before, *spans])):
                tokens, characters = cuts([part])[1]  # Its first token is partly edited, so it becomes typed.
                typed, part = typed + part.text[:characters], part.part(tokens)
            if isinstance(part, str):
                typed += part
            elif not part.ids:
                leftovers.append(part)
            else:
                spans += [tokenise(typed), part] if typed else [part]
                typed = ""
    typed, trailing = without_trailing_spaces(typed)
    return Version(list(_retype_copies(before, spans + ([tokenise(typed)] if typed else []))), trailing, leftovers)


def _follows_its_letters(healed: Span, before: Sequence[Span]) -> bool:
    return tokens_spelling(open_texts(before, healed.model), healed.healed) > 0


def differences(source: Source, text: str) -> list[Passage | str]:
    """`text` as passages of `source` and typed text, compared word by word."""
    old, new = (re.findall(r"\s*\w+|\s*[^\w\s]|\s+", each) for each in (source.text, text))
    if max(len(old), len(new)) > LONGEST_DIFF:
        return [text]
    starts = [0, *accumulate(map(len, old))]
    return [
        Passage(source, starts[a], starts[b]) if change == "equal" else "".join(new[c:d])
        for change, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ]


def step_offsets(steps: Iterable[range], first: int, pieces: Sequence[range | int]) -> Iterator[int | None]:
    """Where each step of an old text begins in a new one, or None if nothing is left of it.

    The new text takes the place of the old from `first` on. Its pieces are old characters, or lengths of other text.
    """
    offsets = [0, *accumulate(each if isinstance(each, int) else len(each) for each in pieces)]
    kept = [(each, at) for each, at in zip(pieces, offsets, strict=False) if isinstance(each, range)]
    for step in steps:
        left = [(max(each.start, step.start), at - each.start) for each, at in kept if _overlap(each, step)]
        start, shift = min(left, default=(None, 0))
        # Words that replace a step's first ones belong to it, so it then begins where the step before it ends.
        ends = [0] * (step.start == first) + [at + len(each) for each, at in kept if each.stop == step.start]
        if start is None:
            yield None
        else:
            yield max((end for end in ends if start > step.start and end <= start + shift), default=start + shift)


def _overlap(a: range, b: range) -> bool:
    return max(a.start, b.start) < min(a.stop, b.stop)


def _retype_copies(before: Sequence[Span], spans: Sequence[Span]) -> Iterator[Span]:
    """Mark as typed any second copy of a passage, and any prompt text that was moved behind the model's text."""
    used: defaultdict[str, set[int]] = defaultdict(set)
    begun = False
    for index, span in enumerate([*before, *spans]):
        seen = used[span.lot]
        if index >= len(before):
            moved = begun and span.origin in FREE
            tokens = [(a, b, moved or span.start + at in seen) for (a, at), (b, _) in pairwise(cuts([span]))]
            for is_typed, group in groupby(tokens, lambda token: token[2]):
                run = list(group)
                part = span.part(run[0][0], run[-1][1])
                copy = Span("typed", part.model, part.ids, part.texts, choices=part.choices, healed=part.healed)
                yield copy if is_typed else part
        seen.update(range(span.start, span.start + len(span.text)))
        begun |= span.origin in ("sampled", "unknown")
