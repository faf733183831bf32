"""What a model expects next: autocomplete, the wavefunction and the context window."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.crypto import salted_hmac

from treadle.sdk.errors import Refused
from treadle.sdk.language import Alternative, Peek, Score, Window
from treadle_curation.edits.typed_text import Quote
from treadle_curation.labels.branch_points import BranchPoint, branch_point_at
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Tree
from treadle_curation.predictions.schemas import SuggestionOut
from treadle_curation.science import autocomplete
from treadle_curation.science.bits import either
from treadle_curation.science.reader import ALTERNATIVES, Reader, compact
from treadle_curation.science.spans import Span
from treadle_curation.trees.changes import changing
from treadle_curation.trees.paths import spans_of

LONGEST_TOKEN = 100
"""In characters. Text further back than this has no bearing on how a suggestion is tokenised."""


@dataclass(frozen=True)
class Predictor:
    """What a model expects at one place in a tree, and the price of taking any of it."""

    tree: Tree
    reader: Reader
    point: BranchPoint
    context: list[int]

    def suggest(self, typed: str, most: int, words: bool, word_ended: bool) -> list[SuggestionOut]:
        typed = self.point.node.trailing + typed
        found = autocomplete.suggest(self.reader.model, self.context, typed, most, words, word_ended=word_ended)
        kept = typed.removesuffix(found[0].replaces) if found else ""
        unpaid = 0.0
        if kept and self.point.tally.unpaid < 0:  # Only then does a price depend on the bits typed before it.
            unpaid = self.reader.price(self.point.spans, [self.reader.tokenise(kept)]).spans[0].unpaid
        so_far = self.point.charge(kept, unpaid).total_bits if kept else 0
        return [
            SuggestionOut(
                text=each.text,
                bits=each.bits,
                replaces=each.replaces,
                price=self.point.charge(kept + each.text, unpaid + each.bits).total_bits - so_far,
            )
            for each in found
            if self._keeps_its_tokens(kept[-LONGEST_TOKEN:], each)
        ]

    def _keeps_its_tokens(self, before: str, suggestion: autocomplete.Suggestion) -> bool:
        """Whether typing it after `before` gives the tokens that were priced. If not, it would cost something else."""
        text, ids = suggestion.text, self.reader.model.ids
        if text.endswith(" "):
            return False
        if len(suggestion.ids) == 1 and (not before or (text.startswith(" ") and not before[-1].isspace())):
            return True
        return ids(before + text) == [*(ids(before) if before else []), *suggestion.ids]

    def peek(self, branches: list[list[int]], top: int) -> list[list[Alternative]]:
        self._spellings(branches)
        return autocomplete.next_tokens(self.reader.model, Peek(self.context, branches, top))

    def passing_bits(self) -> float:
        """The selection bits of typing here anything that is not a copy of a draft."""
        return self.point.charge("\x00", 0).selection_bits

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
        return Quote(span, "", alternatives, self.point.charge(span.text, span.unpaid))

    def can_type(self, branches: Sequence[Sequence[int]]) -> bool:
        return all(self._spelling(token) for branch in branches for token in branch)

    def _spellings(self, branches: Sequence[Sequence[int]]) -> dict[int, str]:
        texts = {token: self._spelling(token) for token in {token for branch in branches for token in branch}}
        for token, text in texts.items():
            if not text:
                raise Refused(f"{token} is not a token of {self.reader.name} that stands for text.")
        return texts

    def _spelling(self, token: int) -> str:
        """A token's text, or nothing if it cannot be typed."""
        text = self.reader.model.decode([token])
        return text if "\x00" not in text and autocomplete.is_text(self.reader.model, token, text) else ""


def predictor_at(tree: Tree, reader: Reader, node_id: int, at: int | None) -> Predictor:
    """Seeing what the model expects fixes the prompt, as a draw does."""
    if not tree.frozen:
        with changing(tree) as change:
            change.freeze()
    point = branch_point_at(tree, node_id, at)
    return Predictor(tree, reader, point, reader.context(point.spans))


def window(tree: Tree, reader: Reader, node_id: int) -> dict[str, int]:
    """How much of the path the next token will see."""
    _, texts, _ = reader.layout(spans_of(priced_path_to(tree, node_id)))
    size = reader.model.facts().window
    first = Window(size).start(len(texts))
    return {"size": size, "tokens": len(texts) - first, "start": sum(map(len, texts[:first]))}
