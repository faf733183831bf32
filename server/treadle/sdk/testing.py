"""For a plugin's tests, which `treadle test` runs on a database of their own."""

from treadle.accounts.models import User
from treadle.jobs import queue
from treadle.jobs.models import Lane
from treadle.jobs.runner import perform
from treadle.projects.actions import create as make_project

__all__ = ["make_member", "make_project", "run_jobs"]


def make_member(name: str, is_admin: bool = False) -> User:
    """Create a member. Sign them in with `client.force_login`."""
    return User.objects.create(username=name, is_admin=is_admin)


def run_jobs() -> None:
    """Run the jobs that are due on this thread, until none is left."""
    # Interactive jobs go first. A clock job that found them unfinished would put itself off, and so not be due.
    while job := next(filter(None, map(queue.claim, (Lane.INTERACTIVE, Lane.CLOCK, Lane.BATCH))), None):
        perform(job)
