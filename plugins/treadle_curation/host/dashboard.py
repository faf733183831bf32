"""The admin's dashboard: whether people select or intervene, how widely they branch, and how that changes."""

import numpy as np

from treadle.sdk.analytics import Cell, Dashboard, Events, Panel, Scope, Table, dashboards, percent

EXPERIENCE = {"Moves 1–10": 10, "11–30": 30, "31–100": 100, "101–300": 300, "301–1,000": 1000, "Later": np.inf}
SELECTION, INTERVENTION = "Bits of selection", "Bits of intervention"
"""Charts put intervention first, which gives it the colour of typed text."""


def _moves(events: Events) -> Events:
    """A draw's amount is its number of drafts, and that of writing is its bits."""
    return events.where(plugin="curation", kind=("draw", "write"))


def _choice_in(draws: Events) -> np.ndarray:
    return np.log2(np.maximum(draws.amount, 1))


def _experience(scope: Scope) -> Table:
    ever = _moves(scope.history)
    stage, rows = np.searchsorted(list(EXPERIENCE.values()), ever.nth()), list[list[Cell]]()
    for index, name in enumerate(EXPERIENCE):
        if moves := ever.keep((stage == index) & (ever.user > 0)).in_range():
            draws, writings = moves.where(kind="draw"), moves.where(kind="write")
            bits = [round(float(total) / len(moves), 2) for total in (_choice_in(draws).sum(), writings.amount.sum())]
            drafts = round(float(draws.amount.mean()), 2) if draws else None
            rows.append([name, *bits, drafts, percent(len(writings), len(moves)), len(moves), len(moves.people)])
    columns = ["Experience", SELECTION, INTERVENTION, "Drafts a draw", "% that intervene", "Moves", "People"]
    return Table(columns, rows, [INTERVENTION, SELECTION])


def _bits(scope: Scope) -> Table:
    draws, writings = (scope.usage.where(plugin="curation", kind=kind) for kind in ("draw", "write"))
    sums = {
        INTERVENTION: writings.by("period").sum(writings.amount),
        SELECTION: draws.by("period").sum(_choice_in(draws)),
    }
    return scope.over_time(
        {name: {period: round(bits[period], 2) for period in scope.dates.periods} for name, bits in sums.items()}
    )


def _tools(scope: Scope) -> Table:
    groups = _moves(scope.usage).by("tool")
    people = groups.people()
    rows = [[tool.capitalize(), count, people[tool]] for tool, count in groups.count().most_common()]
    return Table(["Tool", "Moves", "People"], rows, ["Moves"])


def _branching(scope: Scope) -> Table:
    counts = np.bincount(scope.usage.where(plugin="curation", kind="draw").amount.astype(int)).tolist()
    return Table(["Drafts", "Draws"], [[drafts, count] for drafts, count in enumerate(counts) if drafts])


dashboard = dashboards.offer(
    Dashboard(
        "Loom",
        [
            Panel(
                "experience",
                "Does experience change it?",
                "Bits for each move, by how many moves its writer had made. The table also has the drafts of a draw.",
                _experience,
            ),
            Panel(
                "bits",
                "Do people select or intervene?",
                "A draw counts as log₂ of its drafts, which is the most that choosing among them can add.",
                _bits,
            ),
            Panel("branching", "How widely do they branch?", "Draws by their number of drafts.", _branching),
            Panel("tools", "With which tools?", "Draws of drafts, and each way of writing.", _tools, "ranks"),
        ],
    )
)
