"""Long computations are generators, which yield their progress and return their result."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")

Step = tuple[float, str]
"""Progress from 0 to 1, and what is being done."""


def finished(steps: Generator[Step, None, T], report: Callable[[float, str], object] = lambda *_: None) -> T:
    with closing(steps):
        while True:
            try:
                report(*next(steps))
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
