"""The daily puzzle's rules, its par, streaks, and the marks that a shared result shows in place of text."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import count
from statistics import median_low

from treadle.sdk.language import LanguageModel, Weights
from treadle_competitions.science import drift
from treadle_competitions.science import rules as sealed
from treadle_competitions.science.dice import Dice
from treadle_competitions.science.drafts import grow_drafts
from treadle_competitions.science.forbidden_words import forbidden_stems
from treadle_competitions.science.rules import HAND, Decision, Line, Rules, Step

BUDGET = 40
LENGTH = 50
HARD_CAP = 80
TEMPERATURE = 0.8
PAR_GAMES = 5
BARS = "▁▂▃▄▅▆▇█"
GOLF_MARKS = {"write": "✎", "pass": "○"}


def puzzle_of(day: date) -> drift.Puzzle:
    deck = drift.deck()
    return deck[day.toordinal() % len(deck)]


def rules_for(theme: drift.Theme) -> Rules:
    return Rules(
        budget=BUDGET,
        length=LENGTH,
        hard_cap=HARD_CAP,
        temperature=TEMPERATURE,
        moves=("draw", "write"),
        hand=HAND,
        forbidden=forbidden_stems(theme.text),
    )


def par(model: LanguageModel, encoder: Weights, opening: str, theme: str, rules: Rules, seed: str) -> int:
    """The median warmth of a bot that always takes the warmest card, and never types."""
    prompt = model.ids(sealed.split_spaces(opening)[0], opening=True)

    def play(dice: Dice) -> int:
        line = Line()
        while not line.ended:
            hand = sealed.next_hand(rules, line)
            line = sealed.declare(rules, line, hand)
            drafts, _ = list(
                grow_drafts(model, prompt + line.ids, rules, line, dice, [[] for _ in range(hand.drafts)])
            )[-1]
            card = drift.best_card(encoder, theme, line.text, [sealed.text_of(draft) for draft in drafts])
            line, _ = sealed.settle(rules, line, drafts, Decision("accept", (card,)), dice.pick(line.move))
        return drift.warmth(encoder, theme, line.text)

    return median_low(play(Dice(seed, f"bot {game}")) for game in range(PAR_GAMES))


def streak(days_played: Collection[date], last: date) -> int:
    """How many days in a row were played, counting back from `last`."""
    return next(back for back in count() if last - timedelta(days=back) not in days_played)


def warmth_trail(readings: Sequence[int]) -> str:
    """One bar for each reading of the meter."""
    return "".join(BARS[reading * len(BARS) // 101] for reading in readings)


def golf_trail(steps: Sequence[Step]) -> str:
    """One mark for each move."""
    return "".join(GOLF_MARKS.get(step.kind, "●") for step in steps)
