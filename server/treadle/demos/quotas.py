"""Credits: how much work visitors may ask for in each hour of the clock."""

import ipaddress
import math
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from treadle.accounts.models import User
from treadle.demos.models import Meter, Policy
from treadle.errors import Refused
from treadle.jobs.models import Job, Lane

EVERYONE = "everyone"
GUESTS_PER_ADDRESS = 4
"""An address has this many guests' credits, so that a household can play and new cookies gain little."""
LONGEST_LINE = 20
HOUR = timedelta(hours=1)


class Busy(Refused):
    def __init__(self, reason: str, wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        super().__init__(f"{reason} Come back in {'a minute' if minutes == 1 else f'{minutes} minutes'}.", 429)

    def stamp(self, response: HttpResponse) -> HttpResponse:
        response["Retry-After"] = self.seconds
        return response


def spend(request: HttpRequest, guest: User | None, cost: float) -> None:
    """Take `cost` from the guest, from their address and from everyone, or from none of them."""
    line = Job.objects.filter(state=Job.State.QUEUED, lane=Lane.INTERACTIVE, due_at__lte=timezone.now())
    if line.count() >= LONGEST_LINE:
        raise Busy("The server is busy just now.", timedelta(minutes=1))
    policy, hour = Policy.current(), this_hour()
    meters = [
        (_address(request), policy.per_guest * GUESTS_PER_ADDRESS, "Your network has used its share of this hour."),
        (EVERYONE, policy.in_total, "The server is busy: visitors have used all of this hour's share."),
    ]
    if guest:
        meters.insert(0, (key_of(guest), policy.per_guest, "You have used a guest's share of this hour."))
    with transaction.atomic():
        for key, most, reason in meters:
            meter, _ = Meter.objects.get_or_create(key=key, hour=hour)
            if not Meter.objects.filter(pk=meter.pk, used__lte=most - cost).update(used=F("used") + cost):
                raise Busy(reason, hour + HOUR - timezone.now())


def used(key: str) -> float:
    return Meter.objects.filter(key=key, hour=this_hour()).values_list("used", flat=True).first() or 0


def key_of(guest: User) -> str:
    return f"guest:{guest.pk}"


def this_hour() -> datetime:
    return timezone.now().replace(minute=0, second=0, microsecond=0)


def _address(request: HttpRequest) -> str:
    """Hashed, so that none is stored. One IPv6 customer has a whole /64."""
    address = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        address = str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, 64), strict=False))
    return f"address:{salted_hmac('treadle.demos', address, algorithm='sha256').hexdigest()[:32]}"
