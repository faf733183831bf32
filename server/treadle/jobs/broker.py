"""The Celery app. A message only wakes a worker, which then claims the fairest waiting job from the table."""

from celery import Celery

app = Celery("treadle")
app.config_from_object("django.conf:settings", namespace="CELERY")


def wake(lane: str) -> None:
    """A lost message does no harm, since workers send more while jobs wait. A repeated one finds no job, and ends."""
    app.send_task("treadle.turn", args=[lane], queue=lane)
