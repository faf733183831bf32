"""What the pages show of a classifier: its state, its quotes, the map and the game."""

import random
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Left
from django.http import HttpResponse

from treadle.sdk.downloads import csv_download
from treadle.sdk.jobs import describe
from treadle.sdk.live import present
from treadle.sdk.people import User
from treadle_quotes.access import classifier_topic, may_remove
from treadle_quotes.labels.changes import labels_of
from treadle_quotes.models import Classifier, Quote, Study, Verdict
from treadle_quotes.schemas import Filter
from treadle_quotes.science.map_layout import unpacked
from treadle_quotes.versions.methods import method_of

ROUNDS = 10
CHOICES = 4
HOVER = 300


def state(classifier: Classifier, user: User) -> dict[str, Any]:
    labels, in_use = labels_of(classifier), classifier.in_use()
    study = Study.objects.filter(classifier=classifier).values("places_of", "report_of", "comparison_of").first()
    return {
        "id": classifier.pk,
        "title": classifier.title,
        "url": classifier.get_absolute_url(),
        "editable": classifier.project.editable,
        "removable": may_remove(user, classifier),
        "method": {
            "name": method_of(classifier).name,
            "model": classifier.model.name,
            "layer": classifier.layer,
            "pooling": classifier.pooling,
        },
        "revision": classifier.revision,
        "unlabelled": labels.pop("", 0),
        "labels": list(labels.items()),
        "in_use": in_use and in_use.number,
        "pinned": classifier.pinned,
        "versions": list(classifier.versions.defer("queue", "labels")),
        "training": classifier.training and describe(classifier.training),
        "studying": classifier.studying and describe(classifier.studying),
        "batches": list(classifier.batches.all()),
        "present": present(classifier_topic.name(classifier.pk)),
        **(study or {}),
    }


def quotes_matching(classifier: Classifier, wanted: Filter) -> QuerySet[Quote]:
    quotes = classifier.quotes.select_related("verdict", "labelled_by").order_by("pk")
    if wanted.search:
        quotes = quotes.filter(text__icontains=wanted.search)
    if wanted.guess is not None:
        return quotes.filter(verdict__held_out=True, verdict__guess=wanted.guess, verdict__label=wanted.label)
    if wanted.label is not None:
        quotes = quotes.filter(label=wanted.label)
    if wanted.suspect:
        # A person's own label settles the matter.
        quotes = quotes.filter(verdict__suspect=True, verdict__label=F("label"), labelled_by=None)
        return quotes.order_by("-verdict__confidence", "pk")
    return quotes


def export(classifier: Classifier, only: list[int] | None = None) -> HttpResponse:
    quotes = classifier.quotes.all() if only is None else classifier.quotes.filter(pk__in=only)
    return csv_download(classifier.title, ["text", "label"], quotes.order_by("pk").values_list("text", "label"))


def points(classifier: Classifier) -> list[dict[str, Any]]:
    places = unpacked(classifier.places()).tolist()
    where = {quote: {"x": round(x, 2), "y": round(y, 2)} for quote, x, y in places}
    quotes = classifier.quotes.filter(pk__in=where).values_list("pk", Left("text", HOVER), "label", "verdict__guess")
    return [
        {"id": quote, "text": text, "label": label, "guess": guess or "", **where[quote]}
        for quote, text, label, guess in quotes
    ]


def game(classifier: Classifier) -> list[dict[str, Any]]:
    """Held-out quotes, so that the classifier's guesses are as blind as the player's."""
    fair = Verdict.objects.filter(quote__classifier=classifier, held_out=True, label=F("quote__label"))
    rounds = []
    for verdict in fair.select_related("quote").order_by("?")[:ROUNDS]:
        choices = list(dict.fromkeys([verdict.label, *verdict.rivals]))[:CHOICES]
        random.shuffle(choices)
        rounds.append({"text": verdict.quote.text, "choices": choices, "label": verdict.label, "guess": verdict.guess})
    return rounds
