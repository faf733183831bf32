"""The points on the map."""

from typing import Any

from django.db.models.functions import Left

from treadle_quotes.labels.changes import labels_of, present_name
from treadle_quotes.models import Classifier
from treadle_quotes.science.map_layout import unpacked

HOVER = 300


def points_of(classifier: Classifier) -> list[dict[str, Any]]:
    places = unpacked(classifier.places()).tolist()
    where = {quote: {"x": round(x, 2), "y": round(y, 2)} for quote, x, y in places}
    quotes = classifier.quotes.filter(pk__in=where).values_list("pk", Left("text", HOVER), "label", "verdict__guess")
    known = labels_of(classifier) if classifier.renames else {}
    names = {guess: present_name(classifier, guess or "", known) for guess in {row[3] for row in quotes}}
    return [
        {"id": quote, "text": text, "label": label, "guess": names[guess], **where[quote]}
        for quote, text, label, guess in quotes
    ]
