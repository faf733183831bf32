"""Hourly deletion of what has expired. It has a thread of its own, so a slow pass delays no job and no heartbeat."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import BooleanField, Count, QuerySet
from django.db.models.expressions import RawSQL
from django.dispatch import Signal, receiver
from django.utils import timezone

from treadle.accounts.models import Invitation
from treadle.jobs.models import Job, Receipt
from treadle.projects.models import Activity

IDEMPOTENCY_KEYS_KEPT = timedelta(days=1)
JOBS_KEPT = timedelta(days=30)
LOG_LINES_KEPT = timedelta(days=365)
LATEST_LOG_LINES = 200
BATCH_SIZE = 500

tidy = Signal()
"""Every worker sends it when it starts and each hour. Receivers should delete in small transactions."""


def clean_up() -> None:
    """If a receiver fails, Django logs the error and the others still run."""
    tidy.send_robust(None)


@receiver(tidy)
def _delete_expired(**signal: object) -> None:
    now = timezone.now()
    Receipt.objects.filter(at__lt=now - IDEMPOTENCY_KEYS_KEPT).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()


@receiver(tidy)
def _delete_old_jobs(**signal: object) -> None:
    """A job stays while a row refers to it, because that row's page may show how the job ended."""
    old = Job.objects.filter(finished_at__lt=timezone.now() - JOBS_KEPT).exclude(state__in=Job.OPEN)
    for table, column in _references_to_jobs():
        unused = f"NOT EXISTS (SELECT 1 FROM {table} WHERE {table}.{column} = {Job._meta.db_table}.id)"
        old = old.filter(RawSQL(unused, [], BooleanField()))
    delete_in_batches(old)


@receiver(tidy)
def _delete_old_activity(**signal: object) -> None:
    prune_log(Activity.objects.all(), per="project")


def prune_log(lines: QuerySet[Any], per: str) -> None:
    """Delete lines whose `at` is over a year ago, but keep the latest 200 for each value of the field `per`."""
    old = lines.filter(at__lt=timezone.now() - LOG_LINES_KEPT)
    long_logs = lines.values(per).annotate(count=Count("pk")).filter(count__gt=LATEST_LOG_LINES)
    for owner in list(long_logs.values_list(per, flat=True)):
        first_kept = lines.filter(**{per: owner}).order_by("-pk")[LATEST_LOG_LINES - 1]
        delete_in_batches(old.filter(**{per: owner}, pk__lt=first_kept.pk))


def delete_in_batches(rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:BATCH_SIZE]):
        rows.filter(pk__in=batch).delete()


def _references_to_jobs() -> list[tuple[str, str]]:
    """The tables and columns that refer to jobs, quoted for SQL.

    They are read from the database's schema, so that the tables of uninstalled plugins are included.
    """
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        return [
            (quote(table), quote(column))
            for table in connection.introspection.table_names(cursor)
            for column, (_, target) in connection.introspection.get_relations(cursor, table).items()
            if target == Job._meta.db_table
        ]
