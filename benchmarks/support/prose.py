"""Text to use as context. What it says has no bearing on speed."""

import random

SUBJECTS = ["The ferryman", "My aunt", "A tired clerk", "The youngest sister", "Nobody in the village", "The stranger"]
VERBS = ["remembered", "carried", "refused to mention", "had once repaired", "was looking for", "quietly sold"]
OBJECTS = [
    "the brass key",
    "a map of the marshes",
    "seven letters",
    "the old clock",
    "her father's boat",
    "the orchard",
]
TIMES = [
    "before the rain came",
    "on the last day of harvest",
    "long after midnight",
    "while the bells rang",
    "in March",
]


def prose(seed: int, sentences: int) -> str:
    pick = random.Random(seed).choice
    body = (f"{pick(SUBJECTS)} {pick(VERBS)} {pick(OBJECTS)} {pick(TIMES)}." for _ in range(sentences))
    return " ".join([f"{seed} years ago, this is what happened.", *body])
