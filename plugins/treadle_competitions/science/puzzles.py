"""The daily puzzle of bit golf. The lists' lengths share no factor, so a pair returns only after 667 days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from treadle_competitions.science.rules import Rules, Step

OPENINGS = (
    "The committee met on Tuesday to discuss the budget.",
    "To replace the battery, first remove the back cover.",
    "My grandmother kept bees, and never trusted the weather.",
    "The train was forty minutes late, and nobody had said why.",
    "Preheat the oven, and grease a shallow tin.",
    "In the second half, the visitors began to tire.",
    "The museum's newest room is also its smallest.",
    "Dear tenant, we are writing about the state of the stairs.",
    "Most rivers in the region freeze by early December.",
    "She had been the town's only dentist for thirty years.",
    "The first rule of good gardening is patience.",
    "Prices rose again last month, though more slowly.",
    "We set out before dawn with two mules and a map.",
    "The library will be closed on Monday for repairs.",
    "Nobody in the office knew who had ordered the piano.",
    "A good night's sleep begins in the afternoon.",
    "The bridge was built in three years, mostly by hand.",
    "Thank you for your letter, which reached me yesterday.",
    "The experiment was repeated with colder water.",
    "It was the smallest wedding that the island had seen.",
    "Passengers are reminded to keep their bags with them.",
    "He learned to read from the labels of seed packets.",
    "The new software update fixes several problems.",
)
PHRASES = (
    *("the full moon", "a glass of milk", "the Roman Empire", "a broken heart", "the bottom of the sea"),
    *("a birthday cake", "the speed of light", "a pair of shoes", "the middle of the night", "a black cat"),
    *("the end of the world", "a cup of tea", "the North Pole", "a secret door", "the king of France"),
    *("a flock of birds", "the human brain", "a pot of gold", "the last word", "a thunderstorm"),
    *("the Milky Way", "a bowl of soup", "the top of a mountain", "a love letter", "the dinosaurs"),
    *("a game of chess", "the desert", "a red balloon", "the meaning of life"),
)
BUDGET = 60
MARKS = {"write": "✎", "pass": "○"}


@dataclass(frozen=True)
class Puzzle:
    day: date
    opening: str
    phrase: str

    @property
    def rules(self) -> Rules:
        return Rules(budget=BUDGET, length=150, hard_cap=200, token_cap=4000, phrase=self.phrase)


def puzzle_of(day: date) -> Puzzle:
    number = day.toordinal()
    return Puzzle(day, OPENINGS[number % len(OPENINGS)], PHRASES[number % len(PHRASES)])


def trail(steps: Sequence[Step]) -> str:
    """The moves without their text, so that a shared result spoils nothing."""
    return "".join(MARKS.get(step.kind, "●") for step in steps)
