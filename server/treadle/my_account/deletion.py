"""Deleting an account.

Its row stays, with no name and no way in. Whatever points at it, such as a shared tree's nodes or a competition's
ballots, thus stays whole without any plugin having to mend it.
"""

import secrets

from django.db import transaction
from django.utils import timezone

from treadle.accounts.audit import audit
from treadle.accounts.models import User
from treadle.catalogue.spending import Allowance
from treadle.jobs.models import Job, Receipt
from treadle.my_account.personal_data import held_by_plugins
from treadle.my_account.revocation import keep_an_admin, revoke_credentials, stop_jobs
from treadle.projects import actions
from treadle.projects.activity import log_activity
from treadle.projects.models import Activity, Membership, Project, Role


@transaction.atomic
def delete_account(user: User) -> None:
    keep_an_admin(user)
    former = user.username
    user.username, user.deleted_at = f"deleted-{secrets.token_urlsafe(6)}", timezone.now()
    user.is_active = user.is_admin = False
    user.last_login = None
    user.set_unusable_password()
    user.save()
    stop_jobs(user)
    for project in Project.objects.select_for_update().filter(pk__in=user.memberships.values("project")):
        _leave(project, user)
    revoke_credentials(user)
    Receipt.objects.filter(user=user).delete()
    Allowance.objects.filter(user=user).delete()
    Job.objects.filter(user=user, project=None).exclude(state__in=Job.OPEN).delete()
    _rename_in_activity(former, user.username)
    for held in held_by_plugins():
        if held.forget:
            held.forget(user, former)
    audit(user, "deleted their account")


def _leave(project: Project, user: User) -> None:
    Membership.objects.filter(project=project, user=user).delete()
    others = list(project.memberships.select_related("user").order_by("id"))
    if not others and not any(held.keeps and held.keeps(project, user) for held in held_by_plugins()):
        actions.delete(project, user)
        return
    log_activity(project, user, "left")
    if others and all(each.role != Role.OWNER for each in others):
        heir = max(others, key=lambda each: (each.user.is_active, Role.values.index(each.role)))
        heir.role = Role.OWNER
        heir.save()
        log_activity(project, heir.user, "became the owner")


def _rename_in_activity(former: str, name: str) -> None:
    """By whole lines, since a name may also be an ordinary word."""
    lines = ["removed {}", *(line + role for line in ("added {} as ", "made {} ") for role in Role.values)]
    for line in lines:
        Activity.objects.filter(text=line.format(former)).update(text=line.format(name))
