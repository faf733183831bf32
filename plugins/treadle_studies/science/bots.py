"""The automatic curator: best of n at an interval, under the competitions' sealed rules."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treadle.sdk.language import LanguageModel
from treadle_competitions.sdk import science as sealed
from treadle_competitions.sdk.science import Decision, Declaration, Dice, Draft, Line, Rules, grow_drafts
from treadle_curation.sdk.science import choosing

DraftScorer = Callable[[str, Sequence[str]], Sequence[float]]
"""Given the piece so far, a score for each way to go on."""


@dataclass(frozen=True)
class Strategy:
    drafts: int
    interval: int

    def cost(self, tokens: int) -> float:
        """The most bits that it can spend on a piece of this length."""
        return choosing(self.drafts, 1) * math.ceil(tokens / self.interval)

    def declaration(self, rules: Rules, line: Line) -> Declaration:
        """Its next draw: as many drafts as it can afford. If that is under two, the model finishes the piece."""
        for drafts in range(self.drafts if "draw" in rules.moves else 1, 1, -1):
            draw = Declaration(drafts, self.interval)
            if rules.affords(line.spent + draw.hold) and line.generated + drafts * self.interval <= rules.token_cap:
                return draw
        return sealed.finishing(rules, line)


def choose(line: Line, drafts: Sequence[Draft], score_drafts: DraftScorer) -> Decision:
    """Accept the best draft and any that tie with it. The dice then pick among those, which costs fewer bits."""
    texts = [sealed.text_of(draft) for draft in drafts]
    distinct = list(dict.fromkeys(filter(None, texts)))
    scores = dict(zip(distinct, score_drafts(line.text, distinct), strict=True)) if len(distinct) > 1 else {}
    best = max(scores.values(), default=None)
    return Decision("accept", tuple(index for index, text in enumerate(texts) if scores.get(text) == best))


def curate(
    model: LanguageModel, prompt: str, rules: Rules, dice: Dice, strategy: Strategy, score_drafts: DraftScorer
) -> Line:
    """Write a whole piece."""
    context, line = model.ids(sealed.split_spaces(prompt)[0], opening=True), Line()
    while not line.ended:
        line = sealed.declare(rules, line, draw := strategy.declaration(rules, line))
        *_, (drafts, _whole) = grow_drafts(
            model, context + line.ids, rules, line, dice, [[] for _ in range(draw.drafts)]
        )
        line, _ = sealed.settle(rules, line, drafts, choose(line, drafts, score_drafts), dice.pick(line.move))
    return line
