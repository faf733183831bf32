"""Reading back what `record_usage` counted, and booking a job's tokens later than usual."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from django.db.models import Q

from treadle.accounts.models import User
from treadle.analytics.models import Reading, Usage
from treadle.analytics.usage import reading_of
from treadle.catalogue.token_meter import Meter, metered_by
from treadle.jobs.models import Job
from treadle.projects.models import Project

__all__ = ["Usage", "book_tokens", "unbooked_tokens", "usage_of"]


def usage_of(user: User, kinds: Iterable[tuple[str, str]], most: int = 20_000) -> list[Usage]:
    """A person's latest actions of these plugins and kinds, in all projects, oldest first. Show them to nobody else.

    Actions from over a year ago may be missing.
    """
    wanted = Q(pk__in=[])
    for plugin, kind in kinds:
        wanted |= Q(plugin=plugin, kind=kind)
    return list(Usage.objects.filter(wanted, user=user).order_by("-at", "-id")[:most])[::-1]


@contextmanager
def unbooked_tokens() -> Iterator[Meter]:
    """Count the tokens written in the block, but do not charge them to the job yet.

    Use it where a change in someone's quota would reveal a secret. Charge them later with `book_tokens`.
    """
    with metered_by(meter := Meter()):
        yield meter


def book_tokens(job_kind: str, user: User | None, project: Project, tokens: Mapping[str, int]) -> None:
    """Charge the `totals()` of `unbooked_tokens`, as if a job of this kind had written them."""
    job = Job(kind=job_kind, user=user, project=project)
    Reading.objects.bulk_create(
        reading_of(job, Reading.Kind.TOKENS, model=model, tokens=count) for model, count in tokens.items()
    )
