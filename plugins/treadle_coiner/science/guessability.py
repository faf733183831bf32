"""The guessing game: shown a meaning and a line-up of new words, pick the one that has the meaning."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from treadle.sdk.language import LanguageModel, Score

LINEUP = 4
PROMPT = 'A new word for "{}" is "'


def guessability(model: LanguageModel, definition: str, words: Sequence[str], decoys: Sequence[str]) -> list[float]:
    """For each word, the chance that the model picks it. It favours the words that the definition makes likelier."""
    spellings = [model.ids(word) for word in (*words, *decoys)]

    def bits_given(meaning: str) -> np.ndarray:
        context = model.ids(PROMPT.format(meaning), opening=True)
        return np.array([sum(scores.bits) for scores in model.score(*(Score(context, each) for each in spellings))])

    bits = (bits_given(definition) - bits_given("this")).tolist()
    return [chance(own, bits[len(words) :]) for own in bits[: len(words)]]


def chance(own: float, decoys: Sequence[float]) -> float:
    """The posterior of a word that costs `own` bits, averaged over every line-up that the decoys can fill."""
    lineups = np.array([(own, *others) for others in combinations(decoys, LINEUP - 1)])
    return float(np.exp2(-own - np.logaddexp2.reduce(-lineups, axis=1)).mean())
