from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class RegistrationConfig(AppConfig):
    name = "treadle.registration"

    def ready(self) -> None:
        user_logged_in.connect(_hand_over_guest)


def _hand_over_guest(request: Any, user: Any, **details: Any) -> None:
    """Django sends the signal for every way of signing in."""
    from treadle.registration.hand_over import hand_over

    if (guest := getattr(request, "guest", None)) and guest.pk != user.pk and user.is_active:
        hand_over(guest, user)
