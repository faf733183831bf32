"""Tokens and what they cost."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from treadle.accounts.models import User
from treadle.analytics.events import Events
from treadle.analytics.models import Reading
from treadle.analytics.panels import Cell, Dashboard, Panel, Scope, Table


def _written(scope: Scope) -> Events:
    return scope.readings.where(kind=Reading.Kind.TOKENS)


def _paid(scope: Scope) -> Events:
    return scope.usage.where(plugin="models", kind="spend")


def _totals(scope: Scope) -> Table:
    row = [int(_written(scope).tokens.sum()), round(float(_paid(scope).amount.sum()), 6)]
    return Table(["Tokens written", "Dollars spent"], [row])


def _tokens(scope: Scope) -> Table:
    written = _written(scope)
    return scope.split_over_time(written.by("period", "model").sum(written.tokens))


def _cost(scope: Scope) -> Table:
    paid = _paid(scope)
    return scope.split_over_time(
        {key: round(sum_, 6) for key, sum_ in paid.by("period", "model").sum(paid.amount).items()}
    )


def _shares(scope: Scope, field: str, heading: str, name: Callable[[Any], str]) -> Table:
    written, paid = _written(scope), _paid(scope)
    tokens: Counter[str] = Counter()
    dollars: dict[str, float] = defaultdict(float)
    for key, amount in paid.by(field).sum(paid.amount).items():
        dollars[name(key)] += amount
        tokens[name(key)] = 0
    for key, count in written.by(field).sum(written.tokens).items():
        tokens[name(key)] += count
    rows: list[list[Cell]] = [[key, count, round(dollars[key], 6)] for key, count in tokens.most_common()]
    return Table([heading, "Tokens", "Dollars"], rows, ["Tokens"])


def _per_person(scope: Scope) -> Table:
    names = {0: "(the server)"} | dict(User.objects.exclude(kind=User.Kind.GUEST).values_list("id", "username"))
    return _shares(scope, "user", "Person", lambda key: names.get(key, "(guests)"))


dashboard = Dashboard(
    "Tokens",
    [
        Panel("totals", "In this range", "What models wrote for jobs, and what paid ones cost.", _totals, "figures"),
        Panel("tokens", "Tokens over time", "Tokens that each model wrote.", _tokens),
        Panel("cost", "Cost over time", "Dollars spent on each paid model.", _cost),
        Panel(
            "models",
            "Per model",
            "Tokens written, and dollars spent.",
            lambda scope: _shares(scope, "model", "Model", str),
            "ranks",
        ),
        Panel("people", "Per person", "Tokens written for each person, and dollars spent.", _per_person, "ranks"),
    ],
)
