"""Drift played without a server, by the real rules: once by a bot that picks well, and once by the dice."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from treadle.sdk.language import LanguageModel, named
from treadle_competitions.science import drift, rules
from treadle_competitions.science.dice import Dice
from treadle_competitions.science.drafts import grow_drafts
from treadle_party.science.games import GAMES

ENCODER = named("all-MiniLM-L6-v2")
AT_ONCE = 12


@dataclass(frozen=True)
class Game:
    puzzle: drift.Puzzle
    skilled: int
    dice: int
    text: str
    """The skilled bot's."""


def play(model: LanguageModel, puzzle: drift.Puzzle, dice: Dice, skilled: bool) -> str:
    terms, line = GAMES["drift"].rules([puzzle.theme]), rules.Line()
    opening = model.ids(puzzle.opening, opening=True)
    while not line.ended:
        # Letting the dice pick every hand gives the model's own text, so that side needs no hands.
        line = rules.declare(terms, line, (rules.next_hand if skilled else rules.finishing)(terms, line))
        assert line.draw
        *_, (drafts, _) = grow_drafts(
            model, opening + line.ids, terms, line, dice, [[] for _ in range(line.draw.drafts)]
        )
        cards = list(map(rules.text_of, drafts))
        card = drift.best_card(ENCODER, puzzle.theme.text, line.text, cards) if len(cards) > 1 else 0
        line, _ = rules.settle(terms, line, drafts, rules.Decision("accept", (card,)), dice.pick(line.move))
    return line.text


def play_deck(model_name: str, games: int, seed: str = "benchmark") -> list[Game]:
    model = LanguageModel(named(model_name))

    def both(number: int, puzzle: drift.Puzzle) -> Game:
        texts = [play(model, puzzle, Dice(seed, f"{number} {skilled}"), skilled) for skilled in (True, False)]
        skilled, dice = (drift.warmth(ENCODER, puzzle.theme.text, text) for text in texts)
        return Game(puzzle, skilled, dice, texts[0])

    puzzles = drift.deck() * games
    with ThreadPoolExecutor(AT_ONCE) as threads:
        return list(threads.map(both, range(len(puzzles)), puzzles))
