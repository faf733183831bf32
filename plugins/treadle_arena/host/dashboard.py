"""The arena on the admin's dashboard."""

from treadle.sdk.analytics import Dashboard, Panel, Scope, Table, dashboards
from treadle_arena.models import Game


def _trials(scope: Scope) -> Table:
    waves = scope.usage.where(plugin="arena", kind="trials")
    by_period = waves.by("period")
    columns = {
        "Trials": by_period.sum(waves.amount.astype(int)),
        "Tokens": by_period.sum(waves.tokens),
        "Tournaments": scope.usage.where(plugin="arena", kind="tournament").by("period").count(),
        "Closed loops": scope.usage.where(plugin="arena", kind="loop").by("period").count(),
    }
    return scope.over_time(columns, charted=["Trials"])


def _games(scope: Scope) -> Table:
    games = scope.usage.where(plugin="arena", kind="game")
    return scope.over_time({label: games.where(tool=mode).by("period").count() for mode, label in Game.Mode.choices})


dashboard = dashboards.offer(
    Dashboard(
        "Arena",
        [
            Panel("trials", "Tournaments", "Trials that ended. The table also has what was started.", _trials),
            Panel("games", "Games with people", "Games that began and ended, by their kind.", _games),
        ],
    )
)
