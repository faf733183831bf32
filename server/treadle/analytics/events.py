"""Events as columns, to select from, group and count. No Django here."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from treadle.analytics.dates import Dates

LABELS = ("who", "plugin", "kind", "tool", "model")
COLUMNS = ("at", "user", "project", "label", "tokens", "amount")
Column = NDArray[Any]


@dataclass(frozen=True)
class Events:
    at: Column
    """Unix seconds."""
    user: Column
    """An id, or 0 for nobody."""
    project: Column
    """An index into `projects`."""
    label: Column
    """An index into `labels`."""
    tokens: Column
    amount: Column
    labels: Sequence[tuple[str, ...]]
    projects: Column
    """Ids in hexadecimal, which may repeat. An empty one is no project."""
    dates: Dates

    def __len__(self) -> int:
        return len(self.at)

    @property
    def people(self) -> Column:
        """The ids of those who took part."""
        return np.flatnonzero(np.bincount(self.user)[1:]) + 1

    def keep(self, wanted: Column) -> Self:
        """The events for which `wanted` is true."""
        if wanted.all():
            return self
        indices = np.flatnonzero(wanted)
        return replace(self, **{name: getattr(self, name).take(indices) for name in COLUMNS})

    def matching(self, **names: str | Collection[str]) -> Column:
        """Whether each event's `who`, `plugin`, `kind`, `tool` or `model` is the name, or one of the names, given."""
        allowed = {LABELS.index(field): {name} if isinstance(name, str) else name for field, name in names.items()}
        fitting = [all(label[place] in among for place, among in allowed.items()) for label in self.labels]
        return np.array(fitting, bool).take(self.label)

    def where(self, **names: str | Collection[str]) -> Self:
        return self.keep(self.matching(**names))

    def in_range(self) -> Self:
        return self.keep((self.at >= self.dates.edges[0]) & (self.at < self.dates.edges[-1]))

    def nth(self) -> Column:
        """Each event's number among those of the same person here, from 1 in order of time."""
        order = np.argsort(self.user.astype(np.int64) << 33 | self.at, kind="stable")
        totals = np.bincount(self.user)
        numbers = np.empty(len(self), np.int64)
        numbers[order] = np.arange(1, len(self) + 1) - np.repeat(totals.cumsum() - totals, totals)
        return numbers

    def first_at(self) -> Column:
        """The time of each person's first event, indexed by their id. With no event, it is later than any range."""
        firsts = np.full(self.user.max(initial=0) + 1, np.iinfo(np.int64).max)
        np.minimum.at(firsts, self.user, self.at)
        return firsts

    def by(self, *fields: str) -> "Groups":
        """Group by "period", "user", "project" or a label. With several fields, the keys are tuples."""
        codes, names = zip(*map(self._coded, fields), strict=True)
        shape = [max(1, len(each)) for each in names]
        cells = np.ravel_multi_index(codes, shape) if len(codes) > 1 else codes[0].astype(np.intp)
        if math.prod(shape) <= 4 * len(self):  # Counting every cell is then quicker than sorting.
            taken = np.bincount(cells) > 0
            used, group = np.flatnonzero(taken), (taken.cumsum() - 1).take(cells)
        else:
            used, group = np.unique(cells, return_inverse=True)
        places = zip(names, np.unravel_index(used, shape), strict=True)
        keys = [[each[index] for index in indices.tolist()] for each, indices in places]
        return Groups(list(zip(*keys, strict=True)) if len(keys) > 1 else keys[0], group, self.user)

    def _coded(self, field: str) -> tuple[Column, Sequence[Any]]:
        match field:
            case "period":
                return np.searchsorted(self.dates.edges, self.at, "right") - 1, self.dates.periods
            case "user":
                return self.user, range(self.user.max(initial=0) + 1)
            case "project":
                ids: dict[bytes, int] = {}
                places = np.array([ids.setdefault(each, len(ids)) for each in self.projects.tolist()], np.intp)
                return places.take(self.project), [each.decode() for each in ids]
        names, codes = np.unique([label[LABELS.index(field)] for label in self.labels], return_inverse=True)
        return codes.take(self.label), names.tolist()


@dataclass(frozen=True)
class Groups:
    """Events in groups. A key that has no events has a count and a sum of 0."""

    keys: list[Any]
    group: Column
    user: Column

    def count(self) -> Counter[Any]:
        return Counter(self._keyed(np.bincount(self.group)))

    def sum(self, values: Column) -> dict[Any, Any]:
        """Add up one value for each event, such as `events.tokens`."""
        sums = np.bincount(self.group, values)
        return defaultdict(int, self._keyed(sums if values.dtype.kind == "f" else sums.astype(np.int64)))

    def people(self) -> Counter[Any]:
        width = int(self.user.max(initial=0)) + 1
        narrowest = np.min_scalar_type(max(1, len(self.keys)) * width)  # Narrow integers sort faster.
        pairs = np.sort((self.group * width + self.user).astype(narrowest))
        groups, users = np.divmod(np.concatenate([pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]]), width)
        return Counter(self._keyed(np.bincount(groups[users > 0].astype(np.intp), minlength=len(self.keys))))

    def quantiles(self, values: Column, *shares: float) -> dict[Any, list[float]]:
        """Quantiles by nearest rank, so each is a value that occurred."""
        parts = np.split(values[np.argsort(self.group, kind="stable")], np.bincount(self.group).cumsum())
        return {
            key: np.quantile(part, shares, method="inverted_cdf").tolist()
            for key, part in zip(self.keys, parts[:-1], strict=True)
        }

    def _keyed(self, values: Column) -> dict[Any, Any]:
        return dict(zip(self.keys, values.tolist(), strict=True))
