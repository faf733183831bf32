"""What a Turing study has found so far."""

from dataclasses import dataclass

from django.db.models import Sum

from treadle_arena.results import results_of
from treadle_arena.science.standing import Share
from treadle_studies.models import Study


@dataclass(frozen=True)
class Fooling:
    drafts: int
    bits_per_token: float
    """As spent, over all its replies."""
    fooled: Share
    verdict: str


def fooling_of(study: Study) -> list[Fooling]:
    """For each rung that has had a trial."""
    cells = {cell.imitator: cell for cell in results_of(study.tournament).pairs} if study.tournament else {}
    found = []
    for rung in study.rungs.annotate(bits=Sum("replies__bits"), tokens=Sum("replies__tokens")).order_by("drafts"):
        if (cell := cells.get(rung.version_id or 0)) and rung.tokens and cell.fooled.trials:
            verdict = cell.standing.verdict + (" (provisional)" if cell.standing.provisional else "")
            found.append(Fooling(rung.drafts, rung.bits / rung.tokens, cell.fooled, verdict))
    return found
