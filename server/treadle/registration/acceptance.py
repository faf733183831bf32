"""Accepting an invitation."""

from django.db import transaction
from django.db.models import Q

from treadle.accounts.audit import audit
from treadle.accounts.invitations import SPENT
from treadle.accounts.models import Invitation, Policy, User
from treadle.errors import Refused
from treadle.projects.activity import log_activity
from treadle.projects.models import Membership
from treadle.registration.promotions import make_admin, make_member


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
