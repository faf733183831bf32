"""What a comparison has found so far."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from django.db.models import Q, QuerySet

from treadle_competitions.sdk.science import Estimate, mean_marks
from treadle_studies.models import Attempt, Study
from treadle_studies.science.laws import Law, fit_law
from treadle_studies.science.needs import Need, Observation, Sample, Saving, observe, saving

PEOPLE = "People"
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Effort:
    """A bot's pieces at one number of drafts."""

    drafts: int
    pieces: int
    met: int
    bits_per_token: float
    score: Estimate


@dataclass(frozen=True)
class Scored:
    """A person's piece that a scorer judged."""

    bits_per_token: float
    score: float


@dataclass(frozen=True)
class Point:
    model: str
    parameters: int
    need: Need
    attempts: int
    outcomes: dict[str, int]
    efforts: list[Effort]
    scored: list[Scored]


@dataclass(frozen=True)
class Series:
    curator: str
    category: str
    points: list[Point]
    law: Law


@dataclass(frozen=True)
class ToolEffect:
    tool: str
    curators_with: int
    curators_without: int
    saving: Saving | None


@dataclass(frozen=True)
class Results:
    series: list[Series]
    tool: ToolEffect | None


def unblinded(study: Study) -> list[Attempt]:
    """The attempts whose model may be named.

    A person's attempts are included only once all of them have verdicts. Otherwise the model of the last could be
    deduced.
    """
    attempts = list(study.attempts.select_related("subject__model", "seat", "bot"))
    busy = {each.seat_id for each in attempts if each.seat_id and each.state in Attempt.UNDECIDED}
    return [each for each in attempts if each.state not in Attempt.UNDECIDED and each.seat_id not in busy]


def still_blinded(study: Study) -> QuerySet[Attempt]:
    """The finished pieces that are not `unblinded`: they await a verdict, or their curator's other pieces do."""
    busy = study.attempts.filter(state__in=Attempt.UNDECIDED).exclude(seat=None).values("seat")
    finished = study.attempts.exclude(state__in=[Attempt.State.WAITING, Attempt.State.WRITING])
    return finished.filter(Q(state=Attempt.State.RATING) | Q(seat__in=busy))


def observation(study: Study, attempt: Attempt) -> Observation:
    met = attempt.state == Attempt.State.MET
    return observe(round(attempt.bits / study.design.length, 6), met, fixed_effort=attempt.bot_id is not None)


def results_of(study: Study, attempts: list[Attempt]) -> Results:
    tasks = study.design.tasks
    groups = _grouped(attempts, lambda each: (each.bot.name if each.bot else PEOPLE, tasks[each.task].category))
    series = [_series(study, curator, category, own) for (curator, category), own in sorted(groups.items())]
    return Results(series, _tool_effect(study, attempts) if study.design.tool else None)


def _series(study: Study, curator: str, category: str, attempts: list[Attempt]) -> Series:
    points, samples, length = [], [], study.design.length
    for subject, own in _grouped(attempts, lambda each: each.subject).items():
        sample, parameters = Sample([observation(study, each) for each in own]), subject.parameters or 0
        outcomes = dict(Counter(str(each.state) for each in own))
        scored = [Scored(each.bits / length, each.score) for each in own if each.seat_id and each.score is not None]
        efforts = _efforts(study, own)
        points.append(Point(subject.model.name, parameters, sample.need(), len(own), outcomes, efforts, scored))
        samples.append((parameters, sample))
    return Series(curator, category, sorted(points, key=lambda point: point.parameters), fit_law(samples))


def _efforts(study: Study, attempts: list[Attempt]) -> list[Effort]:
    rungs = _grouped([each for each in attempts if each.drafts], lambda each: each.drafts or 1)
    return [
        Effort(
            drafts,
            len(own),
            sum(each.state == Attempt.State.MET for each in own),
            fmean(each.bits for each in own) / study.design.length,
            mean_marks([[each.score for each in own if each.score is not None]])[0],
        )
        for drafts, own in sorted(rungs.items())
    ]


def _tool_effect(study: Study, attempts: list[Attempt]) -> ToolEffect:
    arms: dict[bool, list[list[Observation]]] = {True: [], False: []}
    for seat, own in _grouped(attempts, lambda each: each.seat).items():
        if seat:
            arms[seat.has_tool].append([observation(study, each) for each in own])
    return ToolEffect(study.design.tool, len(arms[True]), len(arms[False]), saving(arms[False], arms[True]))


def _grouped(attempts: Iterable[Attempt], key: Callable[[Attempt], Key]) -> dict[Key, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return groups
