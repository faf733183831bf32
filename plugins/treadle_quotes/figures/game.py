"""The game in which a person and the classifier guess the same quotes."""

import random
from typing import Any

from django.db.models import F

from treadle_quotes.models import Classifier, Verdict

ROUNDS = 10
CHOICES = 4


def rounds_of(classifier: Classifier) -> list[dict[str, Any]]:
    """Held-out quotes, so that the classifier's guesses are as blind as the player's."""
    fair = Verdict.objects.filter(quote__classifier=classifier, held_out=True, label=F("quote__label"))
    rounds = []
    for verdict in fair.select_related("quote").order_by("?")[:ROUNDS]:
        choices = list(dict.fromkeys([verdict.label, *verdict.rivals]))[:CHOICES]
        random.shuffle(choices)
        rounds.append({"text": verdict.quote.text, "choices": choices, "label": verdict.label, "guess": verdict.guess})
    return rounds
