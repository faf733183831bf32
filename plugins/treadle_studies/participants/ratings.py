"""Independent raters, who see a piece's task and text and nothing else."""

import hashlib
from uuid import UUID

from django.db.models import Count, QuerySet

from treadle.sdk.errors import Refused
from treadle.sdk.projects import record_usage
from treadle_studies.access import PLUGIN
from treadle_studies.manage.locks import locked
from treadle_studies.models import Attempt, Role, Seat
from treadle_studies.participants import attempts


def next_piece(seat: Seat) -> Attempt | None:
    """The next piece to rate: one of those with the most ratings, in an order that differs by rater."""
    counts = dict(unrated(seat).annotate(count=Count("ratings")).values_list("id", "count"))
    first = min(
        counts, key=lambda each: (-counts[each], hashlib.sha256(f"{seat.pk}:{each}".encode()).digest()), default=None
    )
    return Attempt.objects.get(pk=first) if first else None


def rate(seat: Seat, attempt_id: UUID, meets: bool) -> None:
    with locked(seat.study) as study:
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
