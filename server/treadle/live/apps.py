from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save


class LiveConfig(AppConfig):
    name = "treadle.live"

    def ready(self) -> None:
        from treadle.live import project_events
        from treadle.projects import signals

        signals.activity_logged.connect(project_events.announce_activity)
        signals.access_changed.connect(project_events.recheck_sockets)
        user_logged_out.connect(_signed_out)
        post_save.connect(_changed, sender="accounts.User")


def _signed_out(request: Any, user: Any, **details: Any) -> None:
    from treadle.live.events import recheck_access

    request.session.flush()  # Django flushes only after this signal, too late for `recheck_access`.
    if user:
        recheck_access(user)


def _changed(instance: Any, created: bool, **details: Any) -> None:
    """A new password or a suspension ends sessions, and their sockets with them."""
    from treadle.live.events import recheck_access

    if not created:
        recheck_access(instance)
