"""Whose job goes next. Owners take turns, so one owner's backlog never holds up another's first job."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Owner(NamedTuple):
    """Whose share a job counts against. Jobs with no user form a group: by project or, without one, by kind."""

    kind: Literal["member", "guest", "group"]
    key: Hashable


@dataclass(frozen=True)
class Limits:
    """How many jobs of a lane may run at once. `running` is for each worker process, the rest for the whole install."""

    running: int
    per_person: int
    all_guests: int
    per_group: int
    all_groups: int


def fair_order(waiting: Sequence[Owner], running: Iterable[Owner]) -> list[int]:
    """The indices of `waiting`, which is oldest first, in the order that they should start. Guests come last."""
    turns = Counter(running)
    ranked = []
    for index, owner in enumerate(waiting):
        ranked.append((owner.kind == "guest", turns[owner], index))
        turns[owner] += 1
    return [index for *_, index in sorted(ranked)]


def next_up(waiting: Sequence[Owner], running: Sequence[Owner], limits: Limits) -> int | None:
    """The index of the first waiting job, in fair order, whose owner is within the limits."""
    by_owner, by_kind = Counter(running), Counter(owner.kind for owner in running)

    def has_room(owner: Owner) -> bool:
        if owner.kind == "group":
            return by_owner[owner] < limits.per_group and by_kind["group"] < limits.all_groups
        return by_owner[owner] < limits.per_person and (owner.kind == "member" or by_kind["guest"] < limits.all_guests)

    return next((index for index in fair_order(waiting, running) if has_room(waiting[index])), None)
