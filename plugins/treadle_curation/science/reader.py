"""Tokenising and pricing a path with a model. One path can hold the tokens of several models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from treadle.sdk.language import Alternative, LanguageModel, Score
from treadle_curation.science.spans import Origin, Span, last_with_text, text_of, tokens_spelling
from treadle_curation.science.versions import Source, assemble, differences

ALTERNATIVES = 5

Alternatives = list[list[tuple[int, str, float]]]
"""For each token, the likeliest ones as (id, text, bits)."""


def compact(alternatives: Sequence[Alternative]) -> list[tuple[int, str, float]]:
    return [(each.id, each.text, round(each.bits, 2)) for each in alternatives]


@dataclass(frozen=True)
class Priced:
    """Spans with their surprisals, and the alternatives to each of their tokens."""

    spans: list[Span]
    alternatives: Alternatives


@dataclass(frozen=True)
class Reader:
    name: str
    """The model that reads, and that prices new text."""
    find: Callable[[str], LanguageModel]

    @property
    def model(self) -> LanguageModel:
        return self.find(self.name)

    def tokenise(self, text: str, origin: Origin = "typed", opening: bool = False) -> Span:
        """An `opening` gets the leading space that some models expect. `layout` adds the start token."""
        pieces = self.model.encode(text, opening) if text else []
        if opening and pieces[:1] == self.model.encode("", opening=True):
            del pieces[0]
        return Span(origin, self.name, [piece.id for piece in pieces], [piece.text for piece in pieces])

    def context(self, spans: Sequence[Span]) -> list[int]:
        return self.layout(spans)[0]

    def price(self, before: Sequence[Span], spans: Sequence[Span]) -> Priced:
        """Each span's surprisal where it now stands, under the model whose tokens it holds."""
        priced = list(spans)
        others: list[Alternatives] = [[[] for _ in span.ids] for span in spans]
        charged = [index for index, span in enumerate(spans) if span.ids and span.origin != "prompt"]
        for name in dict.fromkeys(spans[index].model for index in charged):
            own = [index for index in charged if spans[index].model == name]
            ids, _, starts = replace(self, name=name).layout([*before, *spans[: own[-1] + 1]])
            first = starts[len(before) + own[0]]
            [scores] = self.find(name).score(Score(ids[:first], ids[first:], alternatives=ALTERNATIVES))
            for index in own:
                start = starts[len(before) + index] - first
                cut = slice(start, start + len(spans[index].ids))
                priced[index] = replace(spans[index], bits=scores.bits[cut])
                others[index] = [compact(each) for each in scores.alternatives[cut]] or others[index]
                if spans[index].healed:
                    replace(self, name=name)._price_healed([*before, *spans[:index]], priced, others, index)
        return Priced(priced, [token for span in others for token in span])

    def _price_healed(self, before: Sequence[Span], priced: list[Span], others: list[Alternatives], index: int) -> None:
        """Share the surprisal of a healed token between the letters that began it and the span at `index`."""
        span, letters = priced[index], last_with_text(before)
        context, texts, _ = self.layout(before)
        if not letters or not (count := tokens_spelling(texts, span.healed)):
            return
        [written] = self.model.score(Score(context[:-count], context[-count:], alternatives=ALTERNATIVES))
        healing = self.model.healing(context) if letters.origin == "prompt" else None
        begun = healing.bits if healing and healing.prefix == span.healed else sum(written.bits)
        priced[index], others[index][0] = replace(span, bits=[span.bits[0] - begun, *span.bits[1:]]), []
        earlier = next((at for at in reversed(range(index)) if priced[at].text), None)
        if earlier is not None and letters.origin != "prompt":
            kept = len(letters.ids) - count
            priced[earlier] = replace(priced[earlier], bits=priced[earlier].bits[:kept] + written.bits)
            others[earlier] = others[earlier][:kept] + [compact(each) for each in written.alternatives]

    def price_nodes(self, before: Sequence[Span], nodes: Sequence[Sequence[Span]]) -> list[Priced]:
        """Price consecutive nodes. Text from a file is tokenised first, and is taken to be where it was drawn."""
        given = [span for node in nodes for span in node]
        prompt = _opening([*before, *given])
        whole = self.price(before, [self._own(span, span is prompt) for span in given])
        spans = iter(_as_drawn(old, new) for old, new in zip(given, whole.spans, strict=True))
        alternatives, found = iter(whole.alternatives), []
        for node in nodes:
            own = list(islice(spans, len(node)))
            found.append(Priced(own, list(islice(alternatives, sum(len(span.ids) for span in own)))))
        return found

    def edited_spans(self, before: Sequence[Span], original: str, text: str) -> list[Span]:
        """The spans of `text`, which someone made by editing the draft `original`."""
        [draft] = self.price_nodes(before, [[untokenised("sampled", original)]])
        version = assemble(before, differences(Source(draft.spans), text), self.tokenise)
        return version.spans + ([self.tokenise(version.trailing)] if version.trailing else [])

    def _own(self, span: Span, opening: bool) -> Span:
        if not span.foreign:
            return span
        return replace(
            self.tokenise(span.text, span.origin, opening), choices=span.choices, lot=span.lot, start=span.start
        )

    def start_token(self, prompted: bool) -> list[int]:
        """The start token, where there is to be one."""
        return [piece.id for piece in self.model.encode("a" if prompted else "", opening=True)[:1] if not piece.text]

    def layout(self, spans: Sequence[Span]) -> tuple[list[int], list[str], list[int]]:
        """The ids, their texts, and where each span starts among them. Another model's spans are tokenised anew."""
        prompt = _opening(spans)
        ids = self.start_token(prompted=bool(prompt))
        texts, starts = [""] * len(ids), []
        for is_own, group in groupby(spans, lambda span: span.model == self.name and not span.foreign):
            run = list(group)
            if not is_own:
                starts += [len(ids)] * (len(run) - 1)
            for span in run if is_own else [self.tokenise(text_of(run), opening=any(each is prompt for each in run))]:
                own = span.texts
                if count := tokens_spelling(texts, span.healed):
                    del ids[-count:], texts[-count:]
                    own = [span.healed + own[0], *own[1:]]
                starts.append(len(ids))
                ids += span.ids
                texts += own
        return ids, texts, starts


def _opening(spans: Sequence[Span]) -> Span | None:
    """The first span that has text, if it is part of the prompt."""
    first = next((span for span in spans if span.text), None)
    return first if first and first.origin == "prompt" else None


def untokenised(origin: Origin, text: str) -> Span:
    return Span(origin, "", [], [text], foreign=True)


def _as_drawn(old: Span, new: Span) -> Span:
    """Count text from a file as sampled where it stands, except for the bits that the file says were unpaid."""
    if not old.foreign or (old.origin == "typed" and not old.drawn):
        return new
    share = old.unpaid / max(1, len(new.bits))
    return replace(new, drawn=[bits - share for bits in new.bits])
