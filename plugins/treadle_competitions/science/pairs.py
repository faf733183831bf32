"""Choosing what a judge sees next, so that all entries are seen equally often."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, groupby, product
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def next_entries(
    entries: Sequence[Key], size: int, shown: Iterable[Sequence[Key]], seen: Iterable[Sequence[Key]], rng: random.Random
) -> list[Key] | None:
    """One entry or two, in random order: the least shown that this judge has not `seen` together.

    `shown` is what all judges have been given so far. Among equals, a pair that was shown less often comes first.
    """
    times = Counter(map(frozenset, shown))
    exposure = Counter(entry for group in times.elements() for entry in group)
    done = set(map(frozenset, seen))
    levels: dict[int, list[Key]] = {}
    for entry in rng.sample(entries, len(entries)):
        levels.setdefault(exposure[entry], []).append(entry)
    for _, equals in groupby(sorted(combinations_with_replacement(levels, size), key=sum), key=sum):
        best = None
        for group in (frozenset(each) for counts in equals for each in _groups(levels, counts)):
            if group not in done and (best is None or times[group] < times[best]):
                best = group
                if not times[best]:
                    break
        if best:
            return rng.sample([entry for entry in entries if entry in best], size)
    return None


def _groups(levels: dict[int, list[Key]], counts: tuple[int, ...]) -> Iterator[tuple[Key, ...]]:
    """Every group whose entries have been shown these numbers of times."""
    if len(set(counts)) == 1:
        return combinations(levels[counts[0]], len(counts))
    return product(*(levels[count] for count in counts))
