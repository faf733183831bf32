"""Accepting an invitation."""

from django.db import transaction
from django.db.models import Q

from treadle.accounts.audit import audit
from treadle.accounts.invitations import SPENT
from treadle.accounts.models import Invitation, Policy, User
from treadle.errors import Refused
from treadle.projects.activity import log_activity
from treadle.projects.models import Membership, Project, Role
from treadle.projects.signals import access_changed
from treadle.registration.promotions import make_admin, make_member

MEMBERS_ONLY = "Here only an admin can let new people in. Ask one for a link, and then open this one again."


def require_open(invitation: Invitation) -> None:
    if invitation.project and invitation.project.archived:
        raise Refused("This project is archived. The link will work again if an owner restores it in time.", 409)


def admits(invitation: Invitation, user: User | None) -> bool:
    """Whether the link admits `user`, who is None for a newcomer.

    Where only admins may invite, an owner's link admits only people who are already members.
    """
    is_member = user is not None and user.pk is not None and user.kind == User.Kind.MEMBER
    return is_member or invitation.created_by is None or Policy.current().lets_invite(invitation.created_by)


def gives_nothing(invitation: Invitation, user: User) -> bool:
    """Whether they already have all that the link offers. It is then left for someone else."""
    if invitation.makes_admin or user.kind != User.Kind.MEMBER:
        return False
    return invitation.project is None or _has_role(user, invitation.project, Role(invitation.role))


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Spend the link on `user`, who may not be saved yet."""
    if not admits(invitation, user):
        raise Refused(MEMBERS_ONLY, 403)
    # The links that create the first admin are all spent together.
    spent = Q(makes_admin=True) if invitation.makes_admin else Q(pk=invitation.pk)
    if not Invitation.objects.filter(spent).delete()[0]:
        raise Refused(SPENT, 404)
    (make_admin if invitation.makes_admin else make_member)(user)
    if (project := invitation.project) and not _has_role(user, project, Role(invitation.role)):
        Membership.objects.update_or_create(project=project, user=user, defaults={"role": invitation.role})
        log_activity(project, user, f"joined as {invitation.role}")
        access_changed.send(Project, user=user)
    inviter = invitation.created_by or "the server"
    audit(user, f"accepted an invitation from {inviter}{' as an admin' if invitation.makes_admin else ''}")


def _has_role(user: User, project: Project, role: Role) -> bool:
    return any(Role(each.role).covers(role) for each in project.memberships.filter(user=user))
