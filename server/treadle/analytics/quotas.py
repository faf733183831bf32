"""Daily quotas on a person's tokens and job time. The host measures both, so they apply to every plugin."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from treadle.accounts.models import Policy, User
from treadle.analytics.models import Reading
from treadle.errors import Refused

DAY = timedelta(days=1)
_TOKENS = Sum("tokens", filter=Q(kind=Reading.Kind.TOKENS), default=0)
_SECONDS = Sum("amount", filter=Q(kind=Reading.Kind.WORK), default=0)


@dataclass(frozen=True)
class Quota:
    unit: str
    used: float
    most: int | None

    @property
    def spent(self) -> bool:
        return self.most is not None and self.used >= self.most


def quotas_of(user: User) -> list[Quota]:
    used = _last_day(user).aggregate(written=_TOKENS, seconds=_SECONDS)
    tokens, minutes = _limits(user)
    return [Quota("tokens", used["written"], tokens), Quota("minutes of jobs", used["seconds"] / 60, minutes)]


def check_quotas(user: User | None, **signal: object) -> None:
    if user is None or user.is_bot or _limits(user) == (None, None):
        return
    for quota in quotas_of(user):
        if quota.spent:
            raise Refused(
                f"You have used your {quota.most:,} {quota.unit} for these 24 hours. "
                "Come back later, or ask the admin for more.",
                429,
            )


def _limits(user: User) -> tuple[int | None, int | None]:
    policy = Policy.current()
    return (
        policy.daily_tokens if user.daily_tokens is None else user.daily_tokens,
        policy.daily_minutes if user.daily_minutes is None else user.daily_minutes,
    )


def _last_day(user: User) -> QuerySet[Reading]:
    return Reading.objects.filter(user=user, at__gt=timezone.now() - DAY)
