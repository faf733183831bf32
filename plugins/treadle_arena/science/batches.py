"""Running trials side by side, and choosing which to run."""

import contextvars
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from treadle_arena.science.control import CONTROL
from treadle_arena.science.experiment import Experiment, flip
from treadle_arena.science.players import Failure, derive
from treadle_arena.science.seats import Cast
from treadle_arena.science.standing import Result, Standing, assess, decision_of

T = TypeVar("T")

BATCH = 16
"""The most trials of one pair that run at once. This also bounds how many are played after it is decided."""


def launch(pool: ThreadPoolExecutor, tasks: Iterable[Callable[[], T]]) -> list[Future[T]]:
    """Submit tasks to the pool so that each notices if the current job is cancelled."""
    return [pool.submit(contextvars.copy_context().run, task) for task in tasks]


def choose_pairs(wanted: Mapping[int, int], progress: Mapping[int, float], room: int) -> list[int]:
    """Choose the pair for each trial of the next wave. Pairs nearest a decision go first, to give early results."""
    ranked = sorted(wanted, key=lambda pair: -progress[pair])
    return [pair for pair in ranked for _ in range(min(wanted[pair], BATCH))][:room]


def play_trial(cast: Cast, seed: bytes) -> Result:
    arm = flip(seed)
    try:
        return Result(arm, Experiment(cast, arm, seed).play())
    except Failure as failure:
        return Result(arm, failure=failure.kind)


def contest(cast: Cast, seed: bytes, epsilon: float, alpha: float, most: int) -> Standing:
    """Test one claim. If it is supported, the judge then faces the control."""
    results = _play_until_decided(cast, derive(seed, "claim"), epsilon, alpha, most)
    supported = decision_of(results, epsilon, alpha) == "supported"
    control = (
        _play_until_decided(replace(cast, imitator=CONTROL), derive(seed, "control"), epsilon, alpha, most)
        if supported
        else []
    )
    return assess(results, epsilon, alpha, decision_of(control, epsilon, alpha))


def _play_until_decided(cast: Cast, seed: bytes, epsilon: float, alpha: float, most: int) -> list[Result]:
    """The trials of one pair, in order of launch, up to its decision."""
    results: list[Result] = []
    with ThreadPoolExecutor(2 * BATCH) as pool:
        while len(results) < most:
            numbers = range(len(results), min(most, len(results) + min(BATCH + len(results), 2 * BATCH)))
            for result in pool.map(lambda number: play_trial(cast, derive(seed, number)), numbers):
                results.append(result)
                if decision_of(results, epsilon, alpha) != "undecided":
                    return results
    return results
