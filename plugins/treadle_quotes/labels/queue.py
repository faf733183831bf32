"""The queue of quotes to label, which teammates share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from treadle.sdk.people import User
from treadle_quotes.answers.questions import suggest
from treadle_quotes.models import Claim, Classifier
from treadle_quotes.science.records import Odds

LEASE = timedelta(minutes=2)


@dataclass(frozen=True)
class QueuedQuote:
    id: int
    text: str
    odds: list[Odds]


def next_quote(classifier: Classifier, user: User, skip: Sequence[int]) -> QueuedQuote | None:
    """The most informative quote that nobody else is labelling, with the newest version's suggestions."""
    newest = classifier.versions.filter(number__gt=classifier.outdated).first()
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
    return QueuedQuote(quote.pk, quote.text, suggest(classifier, newest, quote.text) if newest else [])
