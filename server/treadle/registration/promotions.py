"""Promoting someone to player, member or admin. They keep the same row, and so all their work."""

from django.db import transaction
from django.utils import timezone

from treadle.accounts.models import User
from treadle.projects.models import Membership, Project, Role


@transaction.atomic
def make_player(user: User) -> None:
    """They become a viewer of their sandbox, since an owner could invite people and use any model."""
    _save_as(user, User.Kind.PLAYER)
    user.memberships.update(role=Role.VIEWER)


@transaction.atomic
def make_member(user: User) -> None:
    if user.kind == User.Kind.PLAYER:
        user.memberships.update(role=Role.OWNER)  # A player is in no project but their own sandbox.
    _save_as(user, User.Kind.MEMBER)


@transaction.atomic
def make_admin(user: User) -> None:
    user.is_admin = True
    make_member(user)
    for samples in Project.objects.filter(is_sample=True):
        Membership.objects.get_or_create(project=samples, user=user, defaults={"role": Role.OWNER})


def _save_as(user: User, kind: User.Kind) -> None:
    if user.is_guest:
        user.was_guest, user.joined_at = True, timezone.now()
    user.kind = kind
    user.save()
