"""Counting a tournament's tokens and cost, and keeping them under its caps."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F
from django.db.models.functions import Greatest

from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.agents.remote_calls import Bill
from treadle_arena.models import Pair, Tournament
from treadle_arena.science.players import Failure


class CapReached(Failure):
    def __init__(self, cap: str) -> None:
        super().__init__("cap", f"It reached its cap on {cap}.")


def add_tokens(tournament: Tournament, tokens: int) -> None:
    Tournament.objects.filter(pk=tournament.pk).update(tokens=F("tokens") + tokens)


@contextmanager
def hold_cost(tournament: Tournament, worst: float) -> Iterator[Bill]:
    """Set a call's worst cost aside under the cap, and settle it afterwards. After a kill, the worst cost stands."""
    row, cap = Tournament.objects.filter(pk=tournament.pk), tournament.plan.max_cost
    if worst and not (row.filter(cost__lte=cap - worst) if cap else row).update(cost=F("cost") + worst):
        raise CapReached("cost")
    bill = Bill(worst)
    try:
        yield bill
    finally:
        if bill.cost != worst:
            row.update(cost=Greatest(F("cost") - worst + bill.cost, 0.0))


def affordable(tournament: Tournament, players: PlayerRegistry, pairs: list[Pair]) -> list[Pair]:
    """As many of the wanted trials as fit under the caps, from the first on. Raises if none fits.

    Each trial is given as its pair.
    """
    prices = {pair: players.price(pair.imitator, pair.target) for pair in set(pairs)}
    plan, tokens, cost = tournament.plan, tournament.tokens, tournament.cost
    for index, pair in enumerate(pairs):
        tokens, cost = tokens + prices[pair].tokens, cost + prices[pair].cost
        too_many_tokens = tokens > (plan.max_tokens or math.inf)
        if too_many_tokens or cost > (plan.max_cost or math.inf):
            if not index:
                raise CapReached("tokens" if too_many_tokens else "cost")
            return pairs[:index]
    return pairs
