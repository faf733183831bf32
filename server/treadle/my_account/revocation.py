"""The steps that suspending and deleting an account share: ending its credentials and its jobs."""

from django.db.models import QuerySet

from treadle.accounts.models import Invitation, User
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.kinds import kinds
from treadle.jobs.models import Job


def is_last_admin(user: User) -> bool:
    return user.is_admin and user.is_active and not _admins().exclude(pk=user.pk).exists()


def require_another_admin(leaving: User) -> None:
    """Refuse to lose the last admin. The lock stops two admins from removing each other at once."""
    if list(_admins().select_for_update().order_by("id")) == [leaving]:
        raise Refused("The install needs an admin. Make someone else one first.", 409)


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_admin=True, is_active=True)


def revoke_credentials(user: User) -> None:
    """End a person's sessions, API tokens, reset links and invitation links for good."""
    user.revocations += 1
    user.save(update_fields=["revocations"])
    user.tokens.all().delete()
    Invitation.objects.filter(created_by=user).delete()


def stop_jobs(user: User) -> None:
    """Cancel their jobs, except those that other people's work depends on."""
    cancellable = [name for name, kind in kinds().items() if kind.cancellable]
    for job in Job.objects.filter(user=user, state__in=Job.OPEN, kind__in=cancellable):
        queue.cancel(job)
