"""Looking ahead at the model: autocomplete, the wavefunction and the context window."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.crypto import salted_hmac

from treadle.sdk.errors import Refused
from treadle.sdk.language import Alternative, Peek, Score, Window
from treadle_curation.edits.typed_text import Quote, passing_over
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Tree
from treadle_curation.science import autocomplete
from treadle_curation.science.bits import either
from treadle_curation.science.reader import ALTERNATIVES, Reader, compact
from treadle_curation.science.spans import Span
from treadle_curation.trees.changes import changing
from treadle_curation.trees.paths import locate, spans_of


@dataclass(frozen=True)
class Outlook:
    """A position in a tree, as a model sees it."""

    tree: Tree
    reader: Reader
    node: Node
    tokens: int | None
    context: list[int]

    def suggest(self, typed: str, most: int, words: bool) -> list[autocomplete.Suggestion]:
        waiting = self.node.trailing if self.tokens is None else ""
        return autocomplete.suggest(self.reader.model, self.context, waiting + typed, most, words)

    def peek(self, branches: list[list[int]], top: int) -> list[list[Alternative]]:
        self._spellings(branches)
        return autocomplete.next_tokens(self.reader.model, Peek(self.context, branches, top))

    def passing_bits(self) -> float:
        return passing_over(self.tree, self.node, self.tokens, "\x00").selection_bits

    def zoom(self, blocks: list[list[int]]) -> Quote:
        """One of the blocks, drawn in proportion to its probability, at the price of them all together."""
        blocks = sorted(blocks)
        if any(after[: len(block)] == block for block, after in pairwise(blocks)):
            raise Refused("One of the blocks lies inside another. Accept only blocks that do not overlap.")
        spelled = self._spellings(blocks)
        scores = self.reader.model.score(*(Score(self.context, each, alternatives=ALTERNATIVES) for each in blocks))
        surprisals = [sum(each.bits) for each in scores]
        # The dice depend on the question alone, so asking again gives no second look.
        dice = random.Random(salted_hmac("zoom", repr((self.tree.pk, self.context, blocks))).digest())
        [index] = dice.choices(range(len(blocks)), [2 ** (min(surprisals) - bits) for bits in surprisals])
        block, bits = blocks[index], scores[index].bits
        span = Span("typed", self.reader.name, block, [spelled[token] for token in block], bits)
        if len(blocks) > 1 and surprisals[index]:
            by_chance = 1 - either(surprisals) / surprisals[index]
            span = replace(span, drawn=[each * by_chance for each in bits])
        alternatives = [compact(each) for each in scores[index].alternatives]
        return Quote(span, "", alternatives, passing_over(self.tree, self.node, self.tokens, span.text))

    def _spellings(self, branches: Sequence[Sequence[int]]) -> dict[int, str]:
        model = self.reader.model
        texts = {token: model.decode([token]) for token in {token for branch in branches for token in branch}}
        for token, text in texts.items():
            if "\x00" in text or not autocomplete.is_text(model, token, text):
                raise Refused(f"{token} is not a token of {self.reader.name} that stands for text.")
        return texts


def look(tree: Tree, reader: Reader, node_id: int, at: int | None) -> Outlook:
    """Seeing what the model expects fixes the prompt, as a draw does."""
    if not tree.frozen:
        with changing(tree) as change:
            change.freeze()
    path, tokens = locate(priced_path_to(tree, node_id), at)
    return Outlook(tree, reader, path[-1], tokens, reader.context(spans_of(path, tokens)))


def window(tree: Tree, reader: Reader, node_id: int) -> dict[str, int]:
    """How much of the path the next token will see."""
    _, texts, _ = reader.layout(spans_of(priced_path_to(tree, node_id)))
    size = reader.model.facts().window
    first = Window(size).start(len(texts))
    return {"size": size, "tokens": len(texts) - first, "start": sum(map(len, texts[:first]))}
