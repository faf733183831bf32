"""Locking a classifier for a change, and telling its open pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Job
from treadle_quotes.access import classifier_topic
from treadle_quotes.models import Classifier

GONE = "The classifier was deleted."


@contextmanager
def locked(classifier_id: UUID) -> Iterator[Classifier]:
    """Load and lock the classifier in a transaction. Afterwards, save it and publish the change."""
    with transaction.atomic():
        classifier = Classifier.objects.select_for_update().filter(pk=classifier_id).first()
        if not classifier:
            raise Refused(GONE, 404)
        yield classifier
        classifier.save()
        classifier_topic.publish(classifier.pk, "changed")


def load_classifier(classifier_id: UUID | str) -> Classifier:
    if classifier := Classifier.objects.select_related("model").filter(pk=classifier_id).first():
        return classifier
    raise Refused(GONE, 404)


def is_running(job: Job | None) -> bool:
    return job is not None and job.state in Job.OPEN and not job.cancelling
