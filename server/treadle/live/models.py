from django.db import models

from treadle.accounts.models import User


class Presence(models.Model):
    """An open socket on a topic. It expires unless renewed, so a killed server's users do not stay listed."""

    topic = models.CharField(max_length=100, db_index=True)
    socket = models.UUIDField(db_index=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()
