"""A path's label from its nodes and the drafts shown along it, whether they come from the database or a file."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Protocol, cast

from treadle_curation.science.bits import choosing
from treadle_curation.science.label import Choice, Label, Sample, label
from treadle_curation.science.spans import CHOICES, Generator, Origin, Taken

STEADY_DECISIONS = 3
STEADY_TOKENS = 150
"""Curation is steady if it has that many decisions, at most this many tokens apart on average."""

_GENERATOR = [each.name for each in fields(Generator)]


class Stretch(Protocol):
    """A node, as far as a label needs it."""

    id: Any
    kind: Any
    place: Any
    fingerprint: Any
    tokens: Any
    unpaid: Any
    doubtful: Any
    priced: Any
    settings: Any
    carried: Any


@dataclass
class Shown:
    """What was shown at each place."""

    samples: defaultdict[str, list[Sample]] = field(default_factory=lambda: defaultdict(list))
    unknown: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The fingerprints of imported nodes that may have been sampled."""

    def add(self, kind: str, place: str, sample: Sample) -> None:
        if kind == "sampled":
            self.samples[place].append(sample)
        elif kind in ("unknown", "opening"):
            self.unknown[place][sample.fingerprint] += 1

    def choice(self, taken: Taken) -> Choice:
        """How many options there were at the place of `taken`, and how many were accepted."""
        if taken.origin == "opening":
            return Choice()
        return Choice.among(self.samples[taken.place], taken.fingerprint, taken.origin != "sampled")

    def most_bits(self, taken: Taken) -> float:
        """The choice's bits if every other option of unknown origin was a sample."""
        known = Choice.among(self.samples[taken.place], taken.fingerprint, taken.origin != "sampled")
        unknown = self.unknown[taken.place]
        return choosing(known.offered + unknown.total() - unknown[taken.fingerprint], known.accepted)


@dataclass(frozen=True)
class Step:
    node: int
    kind: str
    tokens: int
    offered: int
    accepted: int
    satisfactory: int
    enforced: bool
    """The four fields above are of the node's own choice. The bits below also count the choices that it carries."""
    selection_bits: float
    satisficing_bits: float
    intervention_bits: float


@dataclass(frozen=True)
class FullLabel(Label):
    most_bits: float
    """The highest total that text of unknown origin allows. Without such text, it equals `total_bits`."""
    choices: int
    """How many choices cost anything."""
    enforced_picks: int
    """How often the server picked among acceptable drafts. Any other satisficing is self-reported."""
    unpriced: int
    """How many nodes wait for a model. Until then their tokens and intervention are left out."""
    lead: str
    """The most intuitive metric: magnification, interval or total_bits."""
    estimate: list[str]
    """Why it is an estimate, if it is one."""
    generators: list[Generator]
    steps: list[Step]


def taken_by(node: Stretch) -> Taken | None:
    """The node's own choice. An edited version has none, and carries those of the nodes that it came from."""
    if node.kind in ("prompt", "edited"):
        return None
    used = node.settings
    generator = used and Generator(**{name: used.get(name) for name in _GENERATOR})
    # A draft that is still growing has no fingerprint, and is like no other.
    return Taken(node.place, node.fingerprint or str(node.id), cast(Origin, node.kind), generator or None)


def choices_of(node: Stretch) -> list[Taken]:
    own = taken_by(node)
    return ([own] if own else []) + (CHOICES.validate_python(node.carried) if node.carried else [])


def label_path(path: Sequence[Stretch], shown: Shown, estimate: Iterable[str] = ()) -> FullLabel:
    counted: dict[tuple[str, str], Choice] = {}
    generators: set[Generator] = set()
    steps, most, decisions = [], 0.0, 0
    path = [node for node in path if node.kind != "prompt"]
    for node in path:
        new = []
        for taken in choices_of(node):
            if taken.generator:
                generators.add(taken.generator)
            if (key := (taken.place, taken.fingerprint)) not in counted:
                counted[key] = shown.choice(taken)
                new.append(counted[key])
                most += shown.most_bits(taken)
        decisions += max(sum(each.selection_bits > 0 for each in new), node.unpaid > 0)
        own = new[0] if new and node.kind != "edited" else Choice()
        selection, satisficing = sum(each.selection_bits for each in new), sum(each.satisficing_bits for each in new)
        counts = own.offered, own.accepted, own.satisfactory, own.enforced
        steps.append(Step(node.id, node.kind, node.tokens, *counts, selection, satisficing, node.unpaid))
    whole = label(list(counted.values()), [node.unpaid for node in path], sum(node.tokens for node in path))
    most += whole.intervention_bits + math.fsum(node.doubtful for node in path)
    most = whole.total_bits if math.isclose(most, whole.total_bits, abs_tol=1e-6) else most
    choices = sum(choice.selection_bits > 0 for choice in counted.values())
    return FullLabel(
        **asdict(whole),
        most_bits=most,
        choices=choices,
        enforced_picks=sum(choice.enforced for choice in counted.values()),
        unpriced=sum(not node.priced for node in path),
        lead=_lead_metric(whole, most, choices, decisions),
        estimate=list(estimate),
        generators=sorted(generators, key=repr),
        steps=steps,
    )


@dataclass(frozen=True)
class Charge:
    """What some text adds to a path's label."""

    selection_bits: float
    intervention_bits: float
    total_bits: float


@dataclass(frozen=True)
class Tally:
    """What a path has been charged so far, as far as that bears on the price of what follows it."""

    shown: Shown
    counted: frozenset[tuple[str, str]]
    """The place and fingerprint of each choice that it has paid for."""
    unpaid: float
    """Below zero, the label's floor takes up that much of any writing that follows."""

    @classmethod
    def of(cls, path: Sequence[Stretch], shown: Shown) -> "Tally":
        counted = frozenset((taken.place, taken.fingerprint) for node in path for taken in choices_of(node))
        return cls(shown, counted, math.fsum(node.unpaid for node in path))

    def charge(self, choices: Iterable[Taken], unpaid: float) -> Charge:
        """The label with a further stretch, less the label without it. Every quote for adding text comes from here."""
        new = {(taken.place, taken.fingerprint): taken for taken in reversed(list(choices))}
        made = [self.shown.choice(taken) for key, taken in new.items() if key not in self.counted]
        before, after = label([], [self.unpaid], 0), label(made, [self.unpaid, unpaid], 0)
        intervention = after.intervention_bits - before.intervention_bits
        return Charge(after.selection_bits, intervention, after.selection_bits + intervention)


def _lead_metric(whole: Label, most: float, choices: int, decisions: int) -> str:
    if most != whole.total_bits:
        return "total_bits"
    if choices == 1 and not whole.intervention_bits:
        return "magnification"
    steady = whole.interval and decisions >= STEADY_DECISIONS and whole.tokens <= decisions * STEADY_TOKENS
    return "interval" if steady else "total_bits"
