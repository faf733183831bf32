"""How higher packages take part in jobs without this one importing them. They connect in their `AppConfig.ready`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from django.dispatch import Signal

from treadle.jobs.models import Job

work_requested = Signal()
"""Sent with `user` before their job is queued, and before each run of it. A receiver may raise `Refused`."""

job_started = Signal()
"""Sent with `job` the first time that a worker claims it."""

job_ended = Signal()
"""Sent with `job` once it is done, failed or cancelled, in the transaction that ends it."""

around_run: list[Callable[[Job], AbstractContextManager[None]]] = []
"""Context managers that are entered for each run of a job."""

around_worker: list[Callable[[Sequence[str], Callable[[], int]], AbstractContextManager[None]]] = []
"""Context managers that last as long as a worker. Each gets its lanes, and a function that counts its running jobs."""
