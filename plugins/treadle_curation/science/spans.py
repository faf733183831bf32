"""Spans: runs of tokens that share one origin, such as sampled or typed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise
from typing import Annotated, Any, Literal
from uuid import uuid4

from pydantic import Field, TypeAdapter

from treadle_curation.science.bits import unpaid

Origin = Literal["prompt", "sampled", "typed", "unknown", "opening"]
"""Only imported text is `unknown`. Before the first sampled node it is `opening`, since it may be the prompt."""
FREE = ("prompt", "opening")

Bits = Annotated[float, Field(ge=-1e9, le=1e9)]
Name = Annotated[str, Field(max_length=100)]
Place = Annotated[str, Field(max_length=24)]


@dataclass(frozen=True)
class Generator:
    model: Name
    revision: Name = ""
    temperature: Bits | None = None
    top_p: Bits | None = None
    top_k: int | None = None
    min_p: Bits | None = None
    repetition_penalty: Bits | None = None
    repetition_window: int | None = None
    """The last four are None where they were not in use."""


@dataclass(frozen=True)
class Taken:
    """An option that was taken at some place. A path counts each once, however much of its text survives."""

    place: Place
    fingerprint: Place
    origin: Origin
    generator: Generator | None = None


@dataclass(frozen=True)
class Span:
    origin: Origin
    model: Name
    """The model whose tokens these are."""
    ids: list[int]
    texts: list[str]
    """The whole characters that each token completes."""
    bits: list[Bits] = field(default_factory=list)
    """Each token's surprisal after the text before it on this path. A prompt has none."""
    drawn: list[Bits] = field(default_factory=list)
    """The surprisal that chance paid for: for sampled tokens, that in the context they were drawn in."""
    choices: tuple[Taken, ...] = ()
    """The choices that it brings from the nodes that it was once part of."""
    lot: Name = field(default_factory=lambda: uuid4().hex[:16])
    start: Annotated[int, Field(ge=0, le=10**9)] = 0
    """Its offset in the span named by `lot`. The two identify its characters, so that a second copy is noticed."""
    foreign: bool = False
    """Whether it came from a file. If so, its ids are not trusted and never reach a model."""
    healed: str = ""
    """The letters before it, if its first token begins with them and was drawn in place of their tokens.

    That first token's `texts` and `bits` are then only what it adds to those letters. Its `bits` can be negative.
    """

    @property
    def text(self) -> str:
        return "".join(self.texts)

    @property
    def unpaid(self) -> float:
        return unpaid(self.bits, self.drawn)

    def part(self, start: int, end: int | None = None) -> "Span":
        cut = slice(start, end)
        offset = self.start + sum(map(len, self.texts[:start]))
        ids, texts, bits, drawn = self.ids[cut], self.texts[cut], self.bits[cut], self.drawn[cut]
        healed = self.healed if ids and not start else ""
        return replace(self, ids=ids, texts=texts, bits=bits, drawn=drawn, start=offset, healed=healed)


SPANS = TypeAdapter(list[Span])
CHOICES = TypeAdapter(list[Taken])


def text_of(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def last_with_text(spans: Sequence[Span]) -> Span | None:
    return next((span for span in reversed(spans) if span.text), None)


def open_texts(spans: Sequence[Span], model: str) -> list[str]:
    """The texts of the last tokens that `model` may draw a longer one in place of: a person wrote them, not chance."""
    last = last_with_text(spans)
    if not last:
        return []
    typed = last.origin == "typed" and last.model == model and not last.foreign and not last.drawn
    return last.texts[bool(last.healed) :] if typed or last.origin == "prompt" else []


def tokens_spelling(texts: Sequence[str], letters: str) -> int:
    """How many of the last tokens spell exactly these letters, or 0 if none do."""
    counts = range(1, min(len(texts), len(letters)) + 1)
    return next((count for count in counts if "".join(texts[-count:]) == letters), 0)


def summary(spans: Sequence[Span]) -> dict[str, Any]:
    """The totals that a node stores beside its spans, so that pages and labels need not read the spans."""
    grouped = groupby((span for span in spans if span.text), lambda span: span.origin)
    return {
        "text": text_of(spans),
        "tokens": sum(len(span.ids) for span in spans if span.origin not in FREE),
        "unpaid": sum(span.unpaid for span in spans),
        "doubtful": max(0.0, sum(sum(span.drawn) for span in spans if span.origin in ("unknown", "opening"))),
        "runs": [[origin, len(text_of(run))] for origin, run in grouped] or None,
        "carried": CHOICES.dump_python(list(dict.fromkeys(each for span in spans for each in span.choices))) or None,
        "pricers": sorted({span.model for span in spans if span.bits}) or None,
    }


def carrying(spans: Iterable[Span], taken: Taken | None) -> list[Span]:
    """The spans, each with `taken` among its choices."""
    return [
        replace(span, choices=(taken, *span.choices)) if taken and taken not in span.choices else span for span in spans
    ]


def cuts(spans: Iterable[Span]) -> list[tuple[int, int]]:
    """Where the spans can be cut without breaking a character, as tokens and characters before the cut."""
    texts = [text for span in spans for text in span.texts]
    ends = zip(texts, accumulate(map(len, texts)), strict=True)
    return [(0, 0), *((tokens, end) for tokens, (text, end) in enumerate(ends, 1) if text)]


def cut_before(cuts: Sequence[tuple[int, int]], character: int) -> tuple[int, int]:
    """The last of `cuts` that lies at or before `character`."""
    return cuts[bisect_right(cuts, character, key=lambda cut: cut[1]) - 1]


def partition(spans: Sequence[Span], starts: Sequence[int]) -> list[list[Span]]:
    """The parts that begin at each of `starts`, in tokens and rising from 0. An empty span joins what follows."""
    parts: list[list[Span]] = [[] for _ in starts]
    offset = 0
    for span in spans:
        first, end = bisect_right(starts, offset) - 1, offset + len(span.ids)
        inside = [start - offset for start in starts[first + 1 : bisect_left(starts, end)]]
        for index, (start, stop) in enumerate(pairwise([0, *inside, len(span.ids)]), first):
            parts[index].append(span.part(start, stop))
        offset = end
    return parts


def without_trailing_spaces(text: str) -> tuple[str, str]:
    """The text and its trailing spaces, apart. Models put a space before a word, so those go to the next one."""
    body = text.rstrip(" ")
    return body, text[len(body) :]
