"""Credits: how much work visitors may ask for in each hour of the clock."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from treadle.accounts.limits import address_of
from treadle.accounts.models import User
from treadle.demos.models import DemoPolicy, Meter
from treadle.errors import TooSoon
from treadle.jobs.models import Job, Lane

EVERYONE = "everyone"
GUESTS_PER_ADDRESS = 4
"""One address gets the credits of this many guests. A household can play, but clearing cookies gains little."""
MOST_WAITING_JOBS = 20
HOUR = timedelta(hours=1)


def spend(request: HttpRequest, guest: User | None, cost: float) -> None:
    """Charge `cost` to the guest, their address and all visitors. If any lacks the credits, charge none."""
    waiting = Job.objects.filter(state=Job.State.QUEUED, lane=Lane.INTERACTIVE, due_at__lte=timezone.now())
    if waiting.exclude(user=None).count() >= MOST_WAITING_JOBS:
        raise TooSoon("The server is busy just now.", 60)
    policy, hour = DemoPolicy.current(), this_hour()
    meters = [
        (address_of(request), policy.per_guest * GUESTS_PER_ADDRESS, "Your network has used its share of this hour."),
        (EVERYONE, policy.in_total, "The server is busy: visitors have used all of this hour's share."),
    ]
    if guest:
        meters.insert(0, (key_of(guest), policy.per_guest, "You have used a guest's share of this hour."))
    with transaction.atomic():
        for key, most, reason in meters:
            meter, _ = Meter.objects.get_or_create(key=key, hour=hour)
            if not Meter.objects.filter(pk=meter.pk, used__lte=most - cost).update(used=F("used") + cost):
                raise TooSoon(reason, (hour + HOUR - timezone.now()).total_seconds())


def used(key: str) -> float:
    return Meter.objects.filter(key=key, hour=this_hour()).values_list("used", flat=True).first() or 0


def key_of(guest: User) -> str:
    return f"guest:{guest.pk}"


def this_hour() -> datetime:
    return timezone.now().replace(minute=0, second=0, microsecond=0)
