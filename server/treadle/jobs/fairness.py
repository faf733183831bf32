"""Whose job goes next. People take turns, so one person's backlog never holds up another's first job.

Guests come after everyone else, and together hold only a part of a lane.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    running: int
    """In one worker process."""
    per_person: int

    @property
    def for_guests(self) -> int:
        return max(1, self.running // 4)


def fair_order(
    waiting: Sequence[Hashable], running: Iterable[Hashable], guests: Collection[Hashable] = ()
) -> list[int]:
    """Given the owners of waiting jobs, oldest first, and of running jobs: the waiting jobs' indices in turn."""
    turns = Counter(running)
    ranked = []
    for index, owner in enumerate(waiting):
        ranked.append((owner in guests, turns[owner], index))
        turns[owner] += 1
    return [index for *_, index in sorted(ranked)]


def next_up(
    waiting: Sequence[Hashable], running: Sequence[Hashable], limits: Limits, guests: Collection[Hashable] = ()
) -> int | None:
    held = Counter(running)
    guests_may = sum(held[guest] for guest in guests) < limits.for_guests
    for index in fair_order(waiting, running, guests):
        owner = waiting[index]
        if owner is None or (held[owner] < limits.per_person and (guests_may or owner not in guests)):
            return index
    return None
