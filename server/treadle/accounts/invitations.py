"""One-time invitation links. They need no mail server."""

from datetime import timedelta

from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils import timezone

from treadle.accounts.models import Invitation, User, digest
from treadle.errors import Refused

LIFETIME = timedelta(days=7)
SPENT = "This link has been used or has expired. Ask for a new one."


def invite(by: User | None, project: Model | None = None, role: str = "", makes_admin: bool = False) -> str:
    """Make an invitation, and return the path of its link."""
    invitation = Invitation(created_by=by, role=role, makes_admin=makes_admin, expires_at=timezone.now() + LIFETIME)
    invitation.project_id = project.pk if project else None
    return reverse("join", args=[invitation.issue()])


def unused() -> QuerySet[Invitation]:
    """The admins' open invitations. Those to a project are left out."""
    return Invitation.objects.filter(project=None, makes_admin=False, expires_at__gt=timezone.now())


def first_admin_link() -> str | None:
    """A new link that creates the first admin, or None if there is one. Each web process prints its own."""
    return None if User.objects.filter(is_admin=True).exists() else invite(None, makes_admin=True)


def find(secret: str) -> Invitation:
    open_ones = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(created_by__is_active=False)
    invitation = open_ones.select_related("project", "created_by").filter(digest=digest(secret)).first()
    if invitation is None:
        raise Refused(SPENT, 404)
    return invitation
