"""How someone curates, and how that changes with experience."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

MOST_STRETCHES = 10
FEWEST_IN_STRETCH = 10


@dataclass(frozen=True)
class Act:
    tool: str
    bits: float
    chosen: bool
    """Whether the bits went on choosing among drafts, and not on writing."""


@dataclass(frozen=True)
class Habits:
    acts: int
    selection_bits: float
    intervention_bits: float
    branching: float | None
    """The branching factor: options offered for each one taken, as a geometric mean over the choices."""
    uses: dict[str, int]
    """Of each tool."""


def habits_of(acts: Sequence[Act]) -> Habits:
    choices = [act.bits for act in acts if act.chosen]
    written = max(0.0, math.fsum(act.bits for act in acts if not act.chosen))
    branching = 2 ** (math.fsum(choices) / len(choices)) if choices else None
    return Habits(len(acts), math.fsum(choices), written, branching, dict(Counter(act.tool for act in acts)))


def stretches(acts: Sequence[Act]) -> list[Sequence[Act]]:
    """Equal runs of the acts, from the first to the latest."""
    count = max(1, min(MOST_STRETCHES, len(acts) // FEWEST_IN_STRETCH))
    return [acts[len(acts) * index // count : len(acts) * (index + 1) // count] for index in range(count)]
