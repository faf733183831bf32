"""Reading back what `record_usage` counted."""

from collections.abc import Iterable

from django.db.models import Q

from treadle.accounts.models import User
from treadle.analytics.models import Usage

__all__ = ["Usage", "usage_of"]


def usage_of(user: User, kinds: Iterable[tuple[str, str]], most: int = 20_000) -> list[Usage]:
    """A person's latest actions of these plugins and kinds, in all projects, oldest first. For their eyes only.

    Actions from over a year ago may be missing.
    """
    wanted = Q(pk__in=[])
    for plugin, kind in kinds:
        wanted |= Q(plugin=plugin, kind=kind)
    return list(Usage.objects.filter(wanted, user=user).order_by("-at", "-id")[:most])[::-1]
