"""Arranging agents in layers from their decided pairs. The result need not be a ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Literal

from treadle_arena.science.standing import Standing


@dataclass(frozen=True)
class Link:
    above: int
    below: int
    kind: Literal["strict", "at_least", "equal", "incomparable"]
    """It is `at_least` while the reverse is undecided or vacuous."""


@dataclass(frozen=True)
class Ordering:
    layers: list[list[list[int]]]
    """The layers, from the top down. Each is a list of groups, whose members all pass as each other."""
    links: list[Link]
    broken: list[tuple[int, int, int]]
    """A >= B and B >= C are supported, yet A >= C is refuted."""


def order(agents: Sequence[int], standings: Mapping[tuple[int, int], Standing]) -> Ordering:
    """Arrange agents in layers. `standings` is keyed by imitator and target.

    Provisional and vacuous support are left out.
    """
    import networkx

    passes = {pair for pair, each in standings.items() if each.verdict == "supported" and not each.provisional}
    fails = {pair for pair, each in standings.items() if each.verdict == "refuted"}
    links = [link for a, b in combinations(agents, 2) if (link := _link(a, b, passes, fails))]

    equal = networkx.Graph([(link.above, link.below) for link in links if link.kind == "equal"])
    equal.add_nodes_from(agents)
    groups: list[list[int]] = []
    for members in map(sorted, networkx.connected_components(equal)):
        whole = all(equal.has_edge(a, b) for a, b in combinations(members, 2))
        groups += [members] if whole else [[member] for member in members]
    groups.sort()
    group_of = {member: index for index, group in enumerate(groups) for member in group}

    above = networkx.DiGraph([(group_of[link.above], group_of[link.below]) for link in links if link.kind == "strict"])
    above.add_nodes_from(range(len(groups)))
    heights = networkx.condensation(above)  # A cycle has no top, so its members stand side by side.
    layers = [
        sorted(groups[index] for node in generation for index in heights.nodes[node]["members"])
        for generation in networkx.topological_generations(heights)
    ]
    broken = [(a, b, c) for a, b, c in permutations(agents, 3) if {(a, b), (b, c)} <= passes and (a, c) in fails]
    return Ordering(layers, links, broken)


def _link(a: int, b: int, passes: set[tuple[int, int]], fails: set[tuple[int, int]]) -> Link | None:
    if {(a, b), (b, a)} <= passes:
        return Link(a, b, "equal")
    if {(a, b), (b, a)} <= fails:
        return Link(a, b, "incomparable")
    for above, below in (a, b), (b, a):
        if (above, below) in passes:
            return Link(above, below, "strict" if (below, above) in fails else "at_least")
    return None
