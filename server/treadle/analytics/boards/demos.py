"""Guests, and how many of them join."""

from collections import Counter

import numpy as np

from treadle.accounts.models import User
from treadle.analytics.boards.use import actions, title_of
from treadle.analytics.events import Events
from treadle.analytics.models import Who
from treadle.analytics.panels import Cell, Dashboard, Panel, Scope, Table, percent


def _arrivals(scope: Scope) -> Events:
    """Each guest's first action, if it is in the range."""
    guests = scope.history.where(who=Who.GUEST)
    return guests.keep(guests.nth() == 1).in_range()


def _of_joiners(events: Events) -> Events:
    return events.keep(np.isin(events.user, list(User.objects.filter(was_guest=True).values_list("id", flat=True))))


def _totals(scope: Scope) -> Table:
    visits = _arrivals(scope)
    joined = len(_of_joiners(visits))
    return Table(
        ["Demo visits", "Became members", "% who joined"], [[len(visits), joined, percent(joined, len(visits))]]
    )


def _visits(scope: Scope) -> Table:
    arrivals = _arrivals(scope)
    visits, joined = arrivals.by("period").count(), _of_joiners(arrivals).by("period").count()
    series = {"Visits": visits, "Became members": joined, "Did not": Counter(visits - joined)}
    return scope.over_time(series, ["Became members", "Did not"])


def _tried(scope: Scope) -> Table:
    events = actions(scope.usage.where(who=Who.GUEST))
    groups = events.by("plugin")
    counts, joined = groups.count(), _of_joiners(events).by("plugin").people()
    rows: list[list[Cell]] = [
        [title_of(plugin), guests, counts[plugin], joined[plugin]] for plugin, guests in groups.people().most_common()
    ]
    return Table(["Plugin", "Guests", "Actions", "Became members"], rows, ["Guests", "Became members"])


dashboard = Dashboard(
    "Demos",
    [
        Panel("totals", "In this range", "A visit is one guest who tried something.", _totals, "figures"),
        Panel(
            "visits", "Visits that become members", "Guests by when they came, and whether they have joined.", _visits
        ),
        Panel("tried", "What guests try", "Different guests who used each plugin.", _tried, "ranks"),
    ],
)
