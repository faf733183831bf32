"""A tournament as a public page."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.utils.text import get_text_list

from treadle.sdk.demos import Publishable, publishables
from treadle.sdk.projects import Project
from treadle_arena.models import Pair, Tournament
from treadle_arena.tournaments.results import results_of


def _titles(project: Project) -> dict[UUID, str]:
    return dict(Tournament.objects.filter(project=project).order_by("-created_at").values_list("pk", "title"))


def _context(project: Project, tournament_id: UUID) -> dict[str, Any]:
    results = results_of(Tournament.objects.get(project=project, pk=tournament_id))
    shown = {
        "state": results.state,
        "epsilon": results.epsilon,
        "plan": {"loop": bool(results.plan.loop)},
        "judge": results.judge and {"name": results.judge.name},
        "agents": [{"id": each.id, "name": each.name, "judging": each.judging} for each in results.agents],
        "pairs": [asdict(each) for each in results.pairs],
        "ordering": asdict(results.ordering),
    }
    return {
        "results": shown,
        "alpha": results.plan.alpha,
        "trials": sum(each.standing.trials for each in results.pairs),
    }


def _excerpt(project: Project, tournament_id: UUID) -> str:
    pairs = Pair.objects.filter(tournament=tournament_id).select_related("imitator", "target")
    specs = [version.spec for pair in pairs for version in (pair.imitator, pair.target)]
    names = dict.fromkeys(spec.name for spec in specs if spec.source != "control")
    return f"Who can pass as whom, among {get_text_list(list(names), 'and')}?"


TOURNAMENT = Publishable(
    key="arena.tournament",
    noun="tournament",
    shows="Strangers see the title, the agents’ names, the matrix and the ordering: no transcript, persona or cost.",
    titles=_titles,
    template="arena/public.html",
    context=_context,
    excerpt=_excerpt,
)
tournament = publishables.offer(TOURNAMENT)
