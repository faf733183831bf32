"""The two formulas. Curation is log2(p_curated / p_generator)."""

import math
from collections.abc import Iterable


def choosing(offered: int, accepted: int) -> float:
    """Bits for accepting some of the options offered. Identical copies of an accepted text count as accepted."""
    if not 1 <= accepted <= offered:
        raise ValueError(f"Cannot accept {accepted} of {offered} options.")
    return math.log2(offered / accepted)


def unpaid(final: Iterable[float], drawn: Iterable[float] = ()) -> float:
    """The surprisal that sampling did not pay for, in a stretch of text. It can be negative.

    `final` is each token's surprisal after the final text before it. `drawn` is each kept sampled token's surprisal
    in the context that it was drawn in.
    """
    return math.fsum(final) - math.fsum(drawn)


def writing(stretches: Iterable[float]) -> float:
    """Bits for all the writing on a path. The floor is on the whole, so editing never refunds a choice."""
    return max(0.0, math.fsum(stretches))


def either(surprisals: Iterable[float]) -> float:
    """Bits for accepting any one of several disjoint continuations: log2(1 / the sum of their probabilities)."""
    bits = list(surprisals)
    least = min(bits)
    return max(0.0, least - math.log2(math.fsum(2 ** (least - each) for each in bits)))
