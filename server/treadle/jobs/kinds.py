"""The kinds of job that the host and the plugins declare."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from treadle.jobs.models import Job, Lane
from treadle.jobs.runs import Run
from treadle.plugins.discovery import declared

HOST_JOBS = [
    "treadle.catalogue.downloads:download",
    "treadle.catalogue.model_tests:test_job",
    "treadle.demos.preparation:prepare_job",
]


@dataclass(frozen=True)
class JobKind:
    name: str
    """Stored in the job's row, so it must not change: "plugin.verb"."""
    work: Callable[[Run], Any]
    """Returns the JSON result, or `Again`. After a kill it is called again, so it must be safe to repeat."""
    lane: Lane = Lane.BATCH
    seconds: float = 600
    """The deadline of one call of `work`."""
    cancellable: bool = True
    """Whether people may cancel it through the API."""
    abandon: Callable[[Job], None] | None = None
    """Tidies up after a job that failed or was cancelled, in the transaction that ends it."""
    retryable: bool = False
    """Whether `work` can start again after `abandon`. If there is no `abandon`, the admin can always retry."""


@dataclass(frozen=True)
class Again:
    """Returned by a job that works in slices: it goes to the back of the queue, for at least `seconds`."""

    seconds: float = 0


@cache
def kinds() -> dict[str, JobKind]:
    every = [*map(pkgutil.resolve_name, HOST_JOBS), *(kind for _, kind in declared("jobs"))]
    return {kind.name: kind for kind in every}
