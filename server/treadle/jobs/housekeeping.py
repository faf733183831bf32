"""Hourly deletion of what has expired. It has a thread of its own, so a slow pass delays no job and no heartbeat."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from django.dispatch import Signal, receiver
from django.utils import timezone

from treadle.accounts.models import Invitation
from treadle.jobs.models import Job, Receipt

IDEMPOTENCY_KEYS_KEPT = timedelta(days=1)
JOBS_KEPT = timedelta(days=30)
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
    while batch := list(old.values_list("pk", flat=True)[:BATCH_SIZE]):
        old.filter(pk__in=batch).delete()


def _references_to_jobs() -> list[tuple[str, str]]:
    """Quoted tables and columns. They come from the database, which also holds the tables of uninstalled plugins."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        return [
            (quote(table), quote(column))
            for table in connection.introspection.table_names(cursor)
            for column, (_, target) in connection.introspection.get_relations(cursor, table).items()
            if target == Job._meta.db_table
        ]
