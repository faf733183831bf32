"""Measuring jobs: how long each waited and ran, what its models wrote, and how it ended."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from treadle.analytics.models import Reading
from treadle.analytics.usage import reading_of
from treadle.catalogue.token_meter import Meter, metered_by
from treadle.jobs.models import Job, Lane


def record_wait(job: Job, **signal: object) -> None:
    reading_of(job, Reading.Kind.WAIT, amount=(timezone.now() - job.due_at).total_seconds()).save()


def record_end(job: Job, **signal: object) -> None:
    reading_of(job, Reading.Kind(job.state)).save()


@contextmanager
def measured(job: Job) -> Iterator[None]:
    meter, began = Meter(), time.monotonic()
    try:
        with metered_by(meter):
            yield
    finally:
        readings = [reading_of(job, Reading.Kind.WORK, amount=time.monotonic() - began)]
        for model, tokens in meter.totals().items():
            readings.append(reading_of(job, Reading.Kind.TOKENS, model=model, tokens=tokens))
        if meter.first_token_at and job.lane == Lane.INTERACTIVE and job.claims == 1:
            waited = meter.first_token_at - job.due_at.timestamp()
            readings.append(reading_of(job, Reading.Kind.FIRST_TOKEN, amount=waited))
        Reading.objects.bulk_create(readings)
