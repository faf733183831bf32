"""Edits anywhere in the text. Each makes a new version beside the old one, which stays as it was."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import cast

from django.core.cache import cache

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.text import MAX_TEXT
from treadle_curation.edits.schemas import Excerpt
from treadle_curation.edits.typed_text import record_writing
from treadle_curation.labels.path_labels import places_of, shown_at
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Tree
from treadle_curation.nodes.splits import branch_at, divide, halves, split
from treadle_curation.schemas import MOST_TYPED
from treadle_curation.science import places
from treadle_curation.science.reader import Priced, Reader
from treadle_curation.science.spans import Span, Taken, carrying, cut_before, cuts
from treadle_curation.science.steps import FullLabel, choices_of, label_path, taken_by
from treadle_curation.science.versions import Passage, Source, assemble, step_offsets
from treadle_curation.trees.changes import Change, changing, finish_text
from treadle_curation.trees.paths import path_to, require_done, spans_of

QUOTE_SECONDS = 300
MOST_SOURCES = 50
MOST_STEPS = 1000
"""Past this many, a new version joins neighbouring steps."""
LONGEST_COPY = 1000
"""If more characters than this lie before an edit in its node, the node is split so that they are not read again."""


@dataclass(frozen=True)
class Edit:
    """A priced version, not yet stored."""

    old: list[Node]
    untouched: list[Node]
    node: Node
    model: str
    steps: dict[int, str]
    """The characters of its text at which the old version's steps now begin, each with its chapter's title."""

    def labels(self, tree: Tree) -> tuple[FullLabel, FullLabel]:
        """The labels of the old version and of the new one."""
        shown = shown_at(tree, places_of([*self.old, self.node]))
        return label_path(self.old, shown), label_path([*self.untouched, self.node], shown)


def prepare(tree: Tree, reader: Reader, node_id: int, pieces: Sequence[Excerpt | str]) -> Edit:
    """`pieces` spell out the whole new text of the path to `node_id`."""
    pieces = _joined(pieces)
    paths = _paths(tree, node_id, pieces)
    old = paths[node_id] = _split_before_edit(paths[node_id], pieces)
    untouched, pieces = _after_untouched(old, pieces)
    if len(untouched) == len(old) and not pieces:
        raise Refused("Nothing has changed.")
    before = spans_of(untouched)
    excerpts = [piece for piece in pieces if isinstance(piece, Excerpt)]
    sources = {
        pk: _source(reader, paths[pk], min(each.start for each in excerpts if each.node == pk))
        for pk in {each.node for each in excerpts}
    }
    passages = [each if isinstance(each, str) else Passage(sources[each.node], each.start, each.end) for each in pieces]
    version = assemble(before, passages, reader.tokenise)
    nodes = [[(node.pk, len(node.text)) for node in path] for path in (untouched, *paths.values())]
    priced = _cached_price(tree, repr((reader.name, nodes, pieces)), lambda: reader.price(before, version.spans))

    # No edit refunds a choice. An empty span carries those whose text is gone.
    owed = [taken for node in old[len(untouched) :] for taken in choices_of(node)]
    owed += [taken for span in version.leftovers for taken in span.choices]
    if len(untouched) == len(old) or _appends(old, pieces):
        owed.append(Taken(old[-1].end, places.fingerprint(version.spans[-1].text if version.spans else ""), "typed"))
    carried = {taken for span in priced.spans for taken in span.choices}
    removed = Span(
        "typed", reader.name, [], [], choices=tuple(each for each in dict.fromkeys(owed) if each not in carried)
    )
    node = Node(tree=tree, kind=Node.Kind.EDITED, trailing=version.trailing, alternatives=priced.alternatives)
    node.spans = ([removed] if removed.choices else []) + priced.spans
    return Edit(old, untouched, node, reader.name, _steps(old, len(untouched), pieces))


def store(tree: Tree, user: User, edit: Edit) -> tuple[Node, Change]:
    with changing(tree) as change:
        if edit.untouched:
            parent = branch_at(change, edit.old[-1].pk, sum(len(node.text) for node in edit.untouched))
        else:  # The versions share no text, so they hang from an empty root.
            root = path_to(tree, edit.old[-1].pk)[0]
            parent = split(change, root, 0) if root.text else root
        node = edit.node
        node.parent, node.place, node.author = parent, parent.end, user
        finish_text(node)
        record_writing(node, "editing", edit.model)
        last = divide(change, node, edit.steps)
    return last, change


def _cached_price(tree: Tree, question: str, price: Callable[[], Priced]) -> Priced:
    """Keep the latest edit's prices in the cache, so that saving an edit that was just quoted needs no model."""
    key, asked = f"curation:edit:{tree.pk}", places.fingerprint(question)
    last_asked, priced = cache.get(key, ("", None))
    if last_asked != asked:
        priced = price()
        cache.set(key, (asked, priced), QUOTE_SECONDS)
    return cast(Priced, priced)


def _steps(old: list[Node], untouched: int, pieces: Sequence[Excerpt | str]) -> dict[int, str]:
    kept = [
        len(each) if isinstance(each, str) else range(each.start, each.end) if each.node == old[-1].pk else each.length
        for each in pieces
    ]
    ends = accumulate(len(node.text) for node in old)
    steps = [(node, range(end - len(node.text), end)) for node, end in zip(old, ends, strict=True)]
    steps = steps[max(1, untouched) :]  # The root stays in every version, if only as an empty node.
    if len(steps) > MOST_STEPS:
        chapters = {node.pk for node in [node for node, _ in steps if node.chapter][:MOST_STEPS]}
        stride = math.ceil(len(steps) / MOST_STEPS)
        steps = [step for index, step in enumerate(steps) if index % stride == 0 or step[0].pk in chapters]
    first = sum(len(node.text) for node in old[:untouched])
    found: dict[int, str] = {}
    for (node, _), at in zip(steps, step_offsets([extent for _, extent in steps], first, kept), strict=True):
        if at is not None:
            found[at] = node.chapter or found.get(at, "")
    return found


def _joined(pieces: Sequence[Excerpt | str]) -> list[Excerpt | str]:
    joined: list[Excerpt | str] = []
    for piece in filter(None, pieces):
        last = joined[-1] if joined else ""
        if (
            isinstance(piece, Excerpt)
            and isinstance(last, Excerpt)
            and (last.node, last.end) == (piece.node, piece.start)
        ):
            joined[-1] = last.model_copy(update={"end": piece.end})
        else:
            joined.append(piece)
    return joined


def _paths(tree: Tree, node_id: int, pieces: Sequence[Excerpt | str]) -> dict[int, list[Node]]:
    excerpts = [piece for piece in pieces if isinstance(piece, Excerpt)]
    if (typed := sum(len(piece) for piece in pieces if isinstance(piece, str))) > MOST_TYPED:
        raise Refused(f"The edit types {typed:,} characters, and the limit is {MOST_TYPED:,}.")
    if len(wanted := {node_id} | {each.node for each in excerpts}) > MOST_SOURCES:
        raise Refused(f"One edit can take passages from at most {MOST_SOURCES} branches.")
    paths = {pk: priced_path_to(tree, pk) for pk in wanted}
    for pk, path in paths.items():
        require_done(path[-1])
        length = sum(len(node.text) for node in path)
        if any(not each.start < each.end <= length for each in excerpts if each.node == pk):
            raise Refused(f"A passage must have a start before its end, within the {length:,} characters of its path.")
    return paths


def _unchanged_length(old: list[Node], pieces: Sequence[Excerpt | str]) -> int:
    """How many characters at the start of the path the edit leaves as they are."""
    first = pieces[0] if pieces else ""
    return first.end if isinstance(first, Excerpt) and (first.node, first.start) == (old[-1].pk, 0) else 0


def _split_before_edit(old: list[Node], pieces: Sequence[Excerpt | str]) -> list[Node]:
    """The path, with a long node split just before the edit. `store` makes the same split in the database."""
    same = _unchanged_length(old, pieces)
    for index, node in enumerate(old):
        if same < len(node.text):
            if same <= LONGEST_COPY:
                break
            return [*old[:index], *halves(node, cut_before(cuts(node.spans), same)[0]), *old[index + 1 :]]
        same -= len(node.text)
    return old


def _after_untouched(old: list[Node], pieces: list[Excerpt | str]) -> tuple[list[Node], list[Excerpt | str]]:
    """The nodes that the new version shares with the old, and the pieces that follow them."""
    first, same = pieces[0] if pieces else "", _unchanged_length(old, pieces)
    ends = [end for end in accumulate(len(node.text) for node in old) if end <= same]
    if ends and isinstance(first, Excerpt) and same:
        pieces = [first.model_copy(update={"start": ends[-1]})] * (ends[-1] < same) + pieces[1:]
    length = sum(len(piece) if isinstance(piece, str) else piece.length for piece in pieces)
    if length > MAX_TEXT:
        raise Refused(f"The edit would price {length:,} characters again, and the limit is {MAX_TEXT:,}.")
    return old[: len(ends)], pieces


def _appends(old: list[Node], pieces: Sequence[Excerpt | str]) -> bool:
    """Whether text follows the old end, and so passes over any drafts shown there."""
    end = (old[-1].pk, sum(len(node.text) for node in old))
    kept = [piece for piece in pieces if isinstance(piece, Excerpt) and piece.node == old[-1].pk]
    return bool(kept) and kept[-1] is not pieces[-1] and (kept[-1].node, kept[-1].end) == end


def _source(reader: Reader, path: list[Node], start: int) -> Source:
    """A path's spans, each with the choice that put it there. Those from a file get new tokens from `start` on."""
    nodes = [carrying(node.spans, taken_by(node)) for node in path]
    skipped = sum(end <= start for end in accumulate(len(node.text) for node in path))
    if any(span.foreign for spans in nodes[skipped:] for span in spans):
        before = [span for spans in nodes[:skipped] for span in spans]
        nodes[skipped:] = [each.spans for each in reader.price_nodes(before, nodes[skipped:])]
    return Source(span for spans in nodes for span in spans)
