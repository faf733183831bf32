"""Spending caps. The worst case is set aside before a call, so that calls made at once cannot overspend."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from django.db import models, transaction
from django.db.models import F
from django.dispatch import Signal

from treadle.accounts.audit import audit
from treadle.accounts.models import User
from treadle.backends.remote.endpoint import ChatFailure
from treadle.revisions import check_revision, revision_of

ASK_THE_ADMIN = "Ask the admin for a higher cap."
money_spent = Signal()
"""With `user`, the name of the `model`, and `dollars`."""


class Allowance(models.Model):
    """The total that someone may spend on paid models, in dollars. Someone with no row may spend nothing."""

    user = models.OneToOneField(User, models.CASCADE, related_name="allowance")
    cap = models.FloatField()
    spent = models.FloatField(default=0)

    @property
    def revision(self) -> str:
        return revision_of(float(self.cap))


class PricedModel(Protocol):
    @property
    def paid(self) -> bool: ...

    def cost(self, input_tokens: float, output_tokens: float) -> float: ...


@dataclass
class Bill:
    tokens: tuple[int, int]
    """Input and output tokens. They are the worst case until the caller sets the real counts."""


def allowance(user: User | None) -> float:
    """The dollars that someone may still spend."""
    row = Allowance.objects.filter(user=user).first() if user else None
    return max(0.0, row.cap - row.spent) if row else 0.0


@transaction.atomic
def set_cap(admin: User, user: User, dollars: float, revision: str | None = None) -> None:
    row, _ = Allowance.objects.select_for_update().get_or_create(user=user, defaults={"cap": 0})
    check_revision(revision, row.revision)
    Allowance.objects.filter(pk=row.pk).update(cap=dollars)
    audit(admin, f"set the spending cap of {user} to ${dollars:,.2f}")


@contextmanager
def spending(model: PricedModel, user: User | None, worst: tuple[int, int]) -> Iterator[Bill]:
    bill, held = Bill(worst), model.cost(*worst)
    own = Allowance.objects.filter(user=user.pk if user else 0)
    if model.paid and not own.filter(spent__lte=F("cap") - held).update(spent=F("spent") + held):
        advice = "Give yourself a higher cap under Admin → People." if user and user.is_admin else ASK_THE_ADMIN
        shortfall = f"This could cost ${max(held, 0.01):,.2f}, and you have ${allowance(user):,.2f} left."
        raise ChatFailure("cap", f"{model} is paid for. {shortfall} {advice}")
    try:
        yield bill
    except ChatFailure as failure:
        bill.tokens = failure.tokens or worst
        raise
    finally:
        if model.paid:
            with transaction.atomic():
                cost = model.cost(*bill.tokens)
                own.update(spent=F("spent") - held + cost)
                money_spent.send(Allowance, user=user, model=str(model), dollars=cost)
