"""One-time links that let people in, and back in. None needs a mail server."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from treadle.accounts.audit import audit
from treadle.accounts.models import Invitation, Policy, User, digest
from treadle.accounts.standing import make_admin, make_member
from treadle.errors import Refused
from treadle.projects.activity import log_activity
from treadle.projects.models import Membership, Project

LIFETIME = timedelta(days=7)
SPENT = "This link has been used or has expired. Ask for a new one."


def invite(by: User | None, project: Project | None = None, role: str = "", makes_admin: bool = False) -> str:
    """The path of a new link."""
    invitation = Invitation(
        created_by=by, project=project, role=role, makes_admin=makes_admin, expires_at=timezone.now() + LIFETIME
    )
    return reverse("join", args=[invitation.issue()])


def unused() -> QuerySet[Invitation]:
    """The admins' links, which lead to no project."""
    return Invitation.objects.filter(project=None, makes_admin=False, expires_at__gt=timezone.now())


def first_admin_link() -> str | None:
    """While there is no admin, a fresh link that creates one. Each web process prints its own."""
    return None if User.objects.filter(is_admin=True).exists() else invite(None, makes_admin=True)


def find(secret: str) -> Invitation:
    open_ones = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(created_by__is_active=False)
    invitation = open_ones.select_related("project", "created_by").filter(digest=digest(secret)).first()
    if invitation is None:
        raise Refused(SPENT, 404)
    return invitation


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Spend the link on `user`, who may not be saved yet."""
    by_an_admin = invitation.created_by is None or invitation.created_by.is_admin
    is_member = user.pk is not None and user.kind == User.Kind.MEMBER
    if Policy.current().sign_up == Policy.SignUp.ADMIN and not (by_an_admin or is_member):
        raise Refused(
            "Here only an admin can let new people in. Ask one for a link, and then open this one again.", 403
        )
    # The links that create the first admin are all spent together.
    spent = Q(makes_admin=True) if invitation.makes_admin else Q(pk=invitation.pk)
    if not Invitation.objects.filter(spent).delete()[0]:
        raise Refused(SPENT, 404)
    (make_admin if invitation.makes_admin else make_member)(user)
    if project := invitation.project:
        _, new = Membership.objects.get_or_create(project=project, user=user, defaults={"role": invitation.role})
        if new:
            log_activity(project, user, f"joined as {invitation.role}")
    inviter = invitation.created_by or "the server"
    audit(user, f"accepted an invitation from {inviter}{' as an admin' if invitation.makes_admin else ''}")


def reset_link(user: User, by: User | None) -> str:
    audit(by, f"made a password reset link for {user}")
    return reverse(
        "reset", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )
