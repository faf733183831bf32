"""Celery's part. A message is a turn in a lane, and the table decides whose job it goes to."""

from celery import Celery

app = Celery("treadle")
app.config_from_object("django.conf:settings", namespace="CELERY")


def wake(lane: str) -> None:
    """A lost or repeated turn does no harm: the sweeper sends more, and a turn with no job ends at once."""
    app.send_task("treadle.turn", args=[lane], queue=lane)
