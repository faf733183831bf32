"""A restored room would deal its players hands that they have already seen, so it comes back closed."""

from datetime import datetime

from django.utils import timezone

from treadle.sdk.backups import after_restore
from treadle_party.models import Room


@after_restore.offer
def close_rooms(made_at: datetime) -> None:
    Room.objects.filter(expires_at__gt=timezone.now()).update(expires_at=timezone.now(), code="")
