"""The order in which each curator gets the models, and who gets the tool. Both follow from the study's secret."""

import random


def balanced_orders(count: int) -> list[list[int]]:
    """Williams's square: each of `count` things stands in each place, and follows each other, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % count for place in range(count)]
    rows = [[(each + shift) % count for each in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 else rows


def schedule(secret: str, curator: int, tasks: int, models: int) -> list[tuple[int, int]]:
    """A curator's tasks and models, in order. Curators are numbered from 0, as they join."""
    orders = balanced_orders(models)
    block, place = divmod(curator, len(orders))
    pieces = []
    for turn in range(tasks):
        task = (curator + turn) % tasks
        rng = random.Random(f"{secret}:order:{task}:{block}")
        names, order = rng.sample(range(models), models), rng.sample(orders, len(orders))[place]
        pieces += [(task, names[each]) for each in order]
    return pieces


def gets_tool(secret: str, curator: int) -> bool:
    """Whether a curator gets the tool. In each pair of curators, one does."""
    pair, place = divmod(curator, 2)
    return random.Random(f"{secret}:tool:{pair}").randrange(2) == place
