"""Giving all that a guest has to the account that they sign in to."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import ForeignKey

from treadle.accounts.models import User
from treadle.my_account.personal_data import held_by_plugins
from treadle.projects.models import Role


@transaction.atomic
def hand_over(guest: User, heir: User) -> None:
    """The guest's row stays, with no way in, because a running job may still write under its id."""
    if not User.objects.select_for_update().filter(pk=guest.pk, is_active=True).first():
        return
    for held in held_by_plugins():
        if held.hand_over:
            held.hand_over(guest, heir)
    if heir.kind != User.Kind.MEMBER:
        guest.memberships.update(role=Role.VIEWER)
    for key in keys_to_users():
        if key.db_constraint:  # The others are analytics events, which record who someone was at the time.
            _move(key, guest, heir)
    guest.is_active = False
    guest.save(update_fields=["is_active"])


def keys_to_users() -> Iterator["ForeignKey[Any, Any]"]:
    """Every foreign key to a user, in the host and in all plugins."""
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.local_concrete_fields:
            if isinstance(field, ForeignKey) and field.related_model is User:
                yield field


def _move(key: "ForeignKey[Any, Any]", guest: User, heir: User) -> None:
    """Where a unique constraint allows only one of two rows, the account's own stands."""
    rows = key.model._base_manager.filter(**{key.name: guest})
    if not _updated(rows, key, heir):
        for pk in list(rows.values_list("pk", flat=True)):
            if not _updated(rows.filter(pk=pk), key, heir):
                rows.filter(pk=pk).delete()


def _updated(rows: Any, key: "ForeignKey[Any, Any]", heir: User) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{key.name: heir})
    except IntegrityError:
        return False
    return True
