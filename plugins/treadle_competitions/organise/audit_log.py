from django.dispatch import receiver

from treadle.sdk.jobs import prune_log, tidy
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_competitions.access import PLUGIN
from treadle_competitions.models import Competition, Notice
from treadle_competitions.topics import competition_topic


@receiver(tidy)
def _prune(**signal: object) -> None:
    """Announcements are part of the competition's page, so they stay."""
    prune_log(Notice.objects.filter(announced=False), per="competition")


def note(competition: Competition, user: User | None, text: str, announced: bool = False) -> None:
    """Add to the audit log, and tell open pages that something changed. With no user, it was the clock."""
    competition.notices.create(user=user, text=text, announced=announced)
    competition_topic.publish(competition.pk, "changed")
    if user:
        record_usage(user, PLUGIN, "manage", project=competition.project)
