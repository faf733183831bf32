"""What suspending an account and deleting one have in common."""

from treadle.accounts.models import User
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.kinds import kinds
from treadle.jobs.models import Job


def keep_an_admin(leaving: User) -> None:
    """The lock stops two admins from removing each other at once."""
    admins = User.objects.select_for_update().filter(is_admin=True, is_active=True).order_by("id")
    if list(admins) == [leaving]:
        raise Refused("The install needs an admin. Make someone else one first.", 409)


def stop_jobs(user: User) -> None:
    """Jobs that cannot be cancelled run on, since others depend on them."""
    cancellable = [name for name, kind in kinds().items() if kind.cancellable]
    for job in Job.objects.filter(user=user, state__in=Job.OPEN, kind__in=cancellable):
        queue.cancel(job)
