"""Studies on the admin's dashboard."""

from treadle.sdk.analytics import Dashboard, Panel, Scope, Table, dashboards
from treadle_studies.access import PLUGIN
from treadle_studies.models import Attempt, Study


def _started(scope: Scope) -> Table:
    studies = scope.usage.where(plugin=PLUGIN, kind="study")
    return scope.over_time({label: studies.where(tool=kind).by("period").count() for kind, label in Study.Kind.choices})


def _work(scope: Scope) -> Table:
    waves = scope.usage.where(plugin=PLUGIN, kind="bot")
    columns = {
        "Pieces by people": scope.usage.where(plugin=PLUGIN, kind="attempt").by("period").count(),
        "Pieces by bots": waves.by("period").sum(waves.amount.astype(int)),
        "Ratings": scope.usage.where(plugin=PLUGIN, kind="rate").by("period").count(),
    }
    return scope.over_time(columns)


def _endings(scope: Scope) -> Table:
    attempts = scope.usage.where(plugin=PLUGIN, kind="attempt")
    groups = attempts.by("tool")
    bits = groups.sum(attempts.amount)
    rows = [
        [
            "Sent to raters" if state == Attempt.State.RATING else state.capitalize(),
            count,
            round(bits[state] / count, 2),
        ]
        for state, count in groups.count().most_common()
    ]
    return Table(["Ending", "Pieces", "Mean bits"], rows, ["Pieces"])


dashboard = dashboards.offer(
    Dashboard(
        "Studies",
        [
            Panel("started", "Studies started", "By their kind.", _started),
            Panel("work", "Pieces and ratings", "In comparisons of models, as each was finished.", _work),
            Panel("endings", "How people’s pieces end", "As their curators left them.", _endings, "ranks"),
        ],
    )
)
