"""The admin's changes to people and to the install's policy."""

from django.db import transaction
from django.db.models import QuerySet

from treadle.accounts import invitations
from treadle.accounts.audit import audit
from treadle.accounts.models import Policy, User
from treadle.my_account.revocation import require_another_admin, revoke_credentials, stop_jobs
from treadle.registration.promotions import make_admin
from treadle.revisions import check_revision


def listed_accounts() -> QuerySet[User]:
    """Members and players, suspended or not. Guests, bots and deleted accounts are left out."""
    return User.objects.filter(kind__in=[User.Kind.MEMBER, User.Kind.PLAYER], deleted_at=None).order_by("username")


@transaction.atomic
def invite(admin: User) -> str:
    audit(admin, "made an invitation link")
    return invitations.invite(admin)


@transaction.atomic
def withdraw_invitations(admin: User) -> None:
    audit(admin, "withdrew the unused invitation links")
    invitations.unused().delete()


@transaction.atomic
def suspend(admin: User, person: User, suspended: bool) -> None:
    if suspended != person.is_active:
        return
    # This also runs when someone is restored, because the first release did not revoke credentials on suspension.
    revoke_credentials(person)
    if suspended:
        require_another_admin(person)
        stop_jobs(person)
    person.is_active = not suspended
    person.save(update_fields=["is_active"])
    audit(admin, f"{'suspended' if suspended else 'restored'} {person}")


@transaction.atomic
def set_admin(admin: User, person: User, is_admin: bool) -> None:
    if is_admin:
        make_admin(person)
    else:
        require_another_admin(person)
        person.is_admin = False
        person.save(update_fields=["is_admin"])
    audit(admin, f"made {person} {'an admin' if is_admin else 'an ordinary member'}")


@transaction.atomic
def set_quotas(admin: User, person: User, tokens: int | None, minutes: int | None, revision: str | None) -> None:
    check_revision(revision, User.objects.select_for_update().get(pk=person.pk).quota_revision)
    person.daily_tokens, person.daily_minutes = tokens, minutes
    person.save(update_fields=["daily_tokens", "daily_minutes"])
    audit(admin, f"set the quotas of {person} to {_describe_quotas(tokens, minutes, 'the usual')}")


@transaction.atomic
def set_policy(
    admin: User, sign_up: Policy.SignUp, tokens: int | None, minutes: int | None, revision: str | None
) -> None:
    with Policy.changing() as policy:
        check_revision(revision, policy.revision)
        if policy.sign_up != sign_up:
            audit(admin, f"set who can join to “{sign_up.label}”")
        if (policy.daily_tokens, policy.daily_minutes) != (tokens, minutes):
            audit(admin, f"set the usual quotas to {_describe_quotas(tokens, minutes, 'unlimited')}")
        policy.sign_up, policy.daily_tokens, policy.daily_minutes = sign_up, tokens, minutes


def _describe_quotas(tokens: int | None, minutes: int | None, unset: str) -> str:
    first, second = (unset if most is None else f"{most:,}" for most in (tokens, minutes))
    return f"{first} tokens and {second} minutes a day"
