from collections import Counter
from typing import Any

from treadle.sdk.people import User
from treadle.sdk.registries import scorers
from treadle_studies.comparisons import jobs
from treadle_studies.models import Study
from treadle_studies.science.designs import RUNGS, BotDesign


def comparison_context(study: Study, user: User) -> dict[str, Any]:
    """What a comparison's page shows beside its report."""
    return {
        "is_running": jobs.is_running(study),
        "seat": study.seats.filter(user=user).first(),
        "roles": Counter(study.seats.values_list("role", flat=True)).items(),
        "states": sorted(Counter(study.attempts.exclude(seat=None).values_list("state", flat=True)).items()),
        "scorers": scorers.available(study.project),
        "rungs": RUNGS,
        "bot": BotDesign(),
    }
