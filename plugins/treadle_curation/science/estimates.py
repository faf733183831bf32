"""Pricing nodes that came without prices, with a model that stands in for the one that wrote them."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, Protocol

from treadle_curation.science.formats.records import Document
from treadle_curation.science.label import Sample
from treadle_curation.science.reader import Priced, Reader, untokenised
from treadle_curation.science.spans import Span, summary
from treadle_curation.science.steps import FullLabel, Shown, label_path

BATCH_CHARACTERS = 4000


class Unpriced(Protocol):
    kind: Any
    text: Any
    runs: Any
    original: Any
    priced: Any

    @property
    def spans(self) -> list[Span]: ...


def stand_in_note(name: str) -> str:
    return f"Imported text is tokenised and priced by {name}, standing in for the model that wrote it."


def price_path(reader: Reader, path: Sequence[Unpriced]) -> Iterator[dict[int, Priced]]:
    """The spans of the path's unpriced nodes by their index, a batch at a time."""
    before: list[Span] = []
    index = 0
    while index < len(path):
        node = path[index]
        if node.priced:
            before += node.spans
            index += 1
            continue
        batch = [reader.edited_spans(before, node.original, node.text) if node.original else _spans(node)]
        size = len(node.text)
        while index + len(batch) < len(path) and size < BATCH_CHARACTERS:
            if (node := path[index + len(batch)]).priced or node.original:
                break
            batch.append(_spans(node))
            size += len(node.text)
        priced = reader.price_nodes(before, batch)
        yield dict(enumerate(priced, index))
        before += [span for each in priced for span in each.spans]
        index += len(batch)


def label_in(document: Document, index: int, reader: Reader) -> FullLabel:
    """The label of a path in a file."""
    shown = Shown()
    for each in document.records:
        shown.add(
            each.kind, each.place, Sample(each.fingerprint, each.continued or each.satisfactory, each.among or ())
        )
    path, estimate = document.path_to(index), document.estimate
    if not all(record.priced or record.kind == "prompt" for record in path):
        estimate = list(dict.fromkeys([*estimate, stand_in_note(reader.name)]))
        for batch in price_path(reader, path):
            for position, priced in batch.items():
                path[position].spans, path[position].priced = priced.spans, True
    return label_path([SimpleNamespace(**vars(each) | summary(each.spans)) for each in path], shown, estimate)


def _spans(node: Unpriced) -> list[Span]:
    return node.spans or [untokenised(node.runs[0][0] if node.runs else node.kind, node.text)]
