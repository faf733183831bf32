"""Deleting old rows whose events are already in blocks. Dashboards and metrics read blocks, so they lose nothing."""

from datetime import timedelta

from django.utils import timezone

from treadle.analytics.models import Reading, Usage
from treadle.jobs.housekeeping import delete_in_batches

KEPT = {Usage: timedelta(days=365), Reading: timedelta(days=30)}
"""Quotas read the last day's readings. A person's own statistics read their usage."""


def delete_packed_rows(**signal: object) -> None:
    for source, kept in KEPT.items():
        delete_in_batches(source._default_manager.filter(packed=True, at__lt=timezone.now() - kept))
