"""A tournament as a public page."""

from typing import Any
from uuid import UUID

from django.utils.text import get_text_list

from treadle.sdk.demos import Publishable, publishables
from treadle.sdk.projects import Project
from treadle_arena.models import Pair, Tournament
from treadle_arena.tournaments.results import public_part, results_of


def _titles(project: Project) -> dict[UUID, str]:
    return dict(Tournament.objects.filter(project=project).order_by("-created_at").values_list("pk", "title"))


def _context(project: Project, tournament_id: UUID) -> dict[str, Any]:
    results = results_of(Tournament.objects.get(project=project, pk=tournament_id))
    return {
        "results": public_part(results),
        "state": results.state,
        "plan": results.plan,
        "trials": sum(each.standing.trials for each in results.pairs),
    }


def _excerpt(project: Project, tournament_id: UUID) -> str:
    pairs = Pair.objects.filter(tournament=tournament_id).select_related("imitator", "target")
    versions = [version for pair in pairs for version in (pair.imitator, pair.target)]
    names = dict.fromkeys(each.name for each in versions if each.spec.source != "control")
    return f"Who can pass as whom, among {get_text_list(list(names), 'and')}?"


TOURNAMENT = Publishable(
    key="arena.tournament",
    noun="tournament",
    shows="Strangers see the title, the agents’ names and the results: no transcript, persona or cost.",
    titles=_titles,
    template="arena/public.html",
    context=_context,
    excerpt=_excerpt,
)
tournament = publishables.offer(TOURNAMENT)
