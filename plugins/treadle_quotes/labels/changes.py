"""Labelling quotes, and the queue that teammates share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_quotes.answers.questions import suggest
from treadle_quotes.classifiers.locks import changing
from treadle_quotes.models import Claim, Classifier
from treadle_quotes.readers.intake import folded, label_problem
from treadle_quotes.science.records import Odds
from treadle_quotes.versions.jobs import follow

LEASE = timedelta(minutes=2)


@dataclass(frozen=True)
class Dealt:
    id: int
    text: str
    odds: list[Odds]


def labels_of(classifier: Classifier) -> dict[str, int]:
    """The number of quotes with each label, the commonest first. The unlabelled are under ""."""
    return dict(classifier.quotes.values_list("label").annotate(rows=Count("pk")).order_by("-rows", "label"))


def relabel(classifier: Classifier, user: User, ids: Sequence[int], label: str, was: str | None = None) -> str:
    """Returns the label as it is spelt here. With `was`, someone else's newer label is not overwritten."""
    with changing(classifier.pk) as now:
        known = labels_of(now)
        label = _spelt(label, known)
        if problem := label_problem({*known, label}):
            raise Refused(problem)
        quotes = now.quotes.filter(pk__in=ids)
        if quotes.count() != len(set(ids)):
            raise Refused("Some of those quotes are not in this classifier.", 404)
        if was is not None and (taken := quotes.exclude(label__in=[was, label]).first()):
            raise Refused(f"{taken.labelled_by or 'Someone'} has just labelled that “{taken.label}”.", 409)
        changed = quotes.exclude(label=label).exists()
        quotes.update(label=label, labelled_by=user)
        if changed:
            follow(now, user)
        record_usage(user, "quotes", "label", project=now.project, amount=len(ids))
    return label


def rename_label(classifier: Classifier, user: User, label: str, to: str) -> str:
    """Renaming it to another of the labels merges the two. Returns the label as it is spelt here."""
    with changing(classifier.pk) as now:
        others = labels_of(now)
        if not (label and others.pop(label, 0)):
            raise Refused(f"No quote has the label “{label}”.", 404)
        to = _spelt(to, others)
        count = now.quotes.filter(label=label).update(label=to)
        follow(now, user, afresh=True)
        record_usage(user, "quotes", "label", project=now.project, amount=count)
    return to


def _spelt(label: str, known: Collection[str]) -> str:
    return label if label in known else next((each for each in known if folded(each) == folded(label)), label.strip())


def deal(classifier: Classifier, user: User, skip: Sequence[int]) -> Dealt | None:
    """The most informative quote that nobody else has in hand, with the newest version's suggestions."""
    newest = classifier.versions.first()
    ranks = {quote: rank for rank, quote in enumerate(newest.queue if newest else [])}
    with transaction.atomic():
        Classifier.objects.select_for_update().filter(pk=classifier.pk).first()
        claims = Claim.objects.filter(quote__classifier=classifier)
        (claims.filter(user=user) | claims.filter(until__lt=timezone.now())).delete()
        free = classifier.quotes.filter(label="", claim=None).exclude(pk__in=skip)
        informative = min(free.filter(pk__in=ranks).values_list("pk", flat=True), key=ranks.__getitem__, default=None)
        if not (quote := (free.filter(pk=informative) if informative else free).order_by("pk").first()):
            return None
        Claim.objects.create(quote=quote, user=user, until=timezone.now() + LEASE)
    return Dealt(quote.pk, quote.text, suggest(newest, [quote.text])[0] if newest else [])
