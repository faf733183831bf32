"""What a judge sees next, so that all entries are seen equally often."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def next_showing(
    entries: Sequence[Key], size: int, shown: Iterable[Sequence[Key]], seen: Iterable[Sequence[Key]], rng: random.Random
) -> list[Key] | None:
    """`size` of `entries` in random order: the least exposed that this judge has not `seen` together.

    `shown` is what all judges have been given so far.
    """
    groups = Counter(map(frozenset, shown))
    exposure = Counter(entry for group in groups.elements() for entry in group)
    done = set(map(frozenset, seen))
    fresh = [group for group in combinations(entries, size) if frozenset(group) not in done]
    if not fresh:
        return None
    best = min(fresh, key=lambda group: (sum(map(exposure.__getitem__, group)), groups[frozenset(group)], rng.random()))
    return rng.sample(best, size)
