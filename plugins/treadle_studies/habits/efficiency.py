"""Statistics of one person's curation, from the usage that the loom and sealed entries record."""

from collections import defaultdict
from dataclasses import dataclass

from treadle.sdk.people import User
from treadle.sdk.usage import Usage, usage_of
from treadle_curation.sdk.science import choosing
from treadle_studies.science.habits import Act, Habits, habits_of, stretches

KINDS = [("curation", "draw"), ("curation", "write"), ("competitions", "move")]
DESK_MOVES = {"accept": "accepting drafts", "trim": "trimming", "pass": "passing", "write": "writing"}


@dataclass(frozen=True)
class Efficiency:
    overall: Habits
    tools: dict[str, Habits]
    stretches: list[Habits]
    """From the first actions to the latest."""


def efficiency_of(user: User) -> Efficiency:
    acts, tools = list(filter(None, map(_act, usage_of(user, KINDS)))), defaultdict(list)
    for act in acts:
        tools[act.tool].append(act)
    most_used = sorted(tools, key=lambda tool: -len(tools[tool]))
    return Efficiency(
        habits_of(acts), {tool: habits_of(tools[tool]) for tool in most_used}, list(map(habits_of, stretches(acts)))
    )


def _act(usage: Usage) -> Act | None:
    if usage.kind == "draw":
        return Act("Loom: drafts", choosing(max(1, round(usage.amount)), 1), chosen=True)
    if usage.kind == "write":
        return Act(f"Loom: {usage.tool}", usage.amount, chosen=False)
    if usage.tool in DESK_MOVES:
        return Act(f"Desk: {DESK_MOVES[usage.tool]}", usage.amount, chosen=usage.tool != "write")
    return None
