"""A competition's audit log and announcements."""

from django.dispatch import receiver

from treadle.sdk.jobs import prune_log, tidy
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_competitions.access import PLUGIN
from treadle_competitions.models import Competition, Notice
from treadle_competitions.topics import competition_topic


@receiver(tidy)
def _prune(**signal: object) -> None:
    """Delete old lines of the log. Announcements stay, since the competition's page shows them."""
    prune_log(Notice.objects.filter(announced=False), per="competition")


def note(competition: Competition, user: User | None, text: str, announced: bool = False) -> None:
    """Add to the audit log, and tell open pages that something changed. The server's steps have no user."""
    competition.notices.create(user=user, text=text, announced=announced)
    competition_topic.publish(competition.pk, "changed")
    if user:
        record_usage(user, PLUGIN, "manage", project=competition.project)
