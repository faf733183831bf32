import logging

from django.db import transaction

from treadle.accounts.models import AuditEntry, User

logger = logging.getLogger(__name__)


def audit(user: User | None, text: str) -> None:
    """Add a line to the admin's audit log. `user` is None for the command line."""
    AuditEntry.objects.create(user=user, text=text)
    details = {"event": "audit", "user": user.pk if user else None}
    transaction.on_commit(lambda: logger.info("%s %s", user or "The command line", text, extra=details))
