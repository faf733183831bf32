"""Independent raters, who see a piece's task and text and nothing else."""

import hashlib
from uuid import UUID

from django.db.models import Count, QuerySet

from treadle.sdk.errors import Refused
from treadle.sdk.projects import record_usage
from treadle_studies import attempts
from treadle_studies.access import PLUGIN
from treadle_studies.changes import changing
from treadle_studies.models import Attempt, Role, Seat


def next_piece(seat: Seat) -> Attempt | None:
    """One of those nearest a verdict, in an order that is this rater's own."""
    counts = dict(unrated(seat).annotate(count=Count("ratings")).values_list("id", "count"))
    first = min(
        counts, key=lambda each: (-counts[each], hashlib.sha256(f"{seat.pk}:{each}".encode()).digest()), default=None
    )
    return Attempt.objects.get(pk=first) if first else None


def rate(seat: Seat, attempt_id: UUID, meets: bool) -> None:
    with changing(seat.study) as study:
        if seat.role != Role.RATER:
            raise Refused("Only this study's raters rate its pieces.", 403)
        # A repeat, or a rating of a piece that others have just decided, changes nothing.
        if attempt := unrated(seat).filter(pk=attempt_id).first():
            attempt.ratings.create(seat=seat, meets=meets)
            if attempt.ratings.count() >= study.design.raters:
                attempts.settle(attempt, attempts.rated(attempt))
            record_usage(seat.user, PLUGIN, "rate", project=study.project)


def unrated(seat: Seat) -> QuerySet[Attempt]:
    return seat.study.attempts.filter(state=Attempt.State.RATING).exclude(ratings__seat=seat)
