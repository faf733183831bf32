"""What 10 bits can buy: 20 fair coins, all heads the aim. Every figure is exact, by dynamic programming."""

import math
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from benchmarks.figures import Figure
from treadle.sdk.errors import Refused
from treadle.sdk.language import Piece
from treadle_competitions.science import rules as sealed
from treadle_competitions.science.rules import Decision, Declaration, Line, Rules
from treadle_curation.sdk.science import choosing, unpaid

COINS = 20
RULES = Rules(budget=10, length=COINS, hard_cap=COINS)
HEADS, TAILS = Piece(0, "h"), Piece(1, "t")
HALF = Fraction(1, 2)
TYPED_BITS = unpaid([-math.log2(HALF)])
FREE_DRAW = Declaration(1, 1)
REDRAW = Declaration(1, 1, may_pass=True)
MENUS = [
    Declaration(drafts, length, may_pass) for drafts, length, may_pass in product((1, 2, 3), (1, 2), (False, True))
]

Outcome = tuple[float, int]
"""A price, and the heads that it gains."""
Choice = frozenset[tuple[Outcome, Fraction]]
"""Where one decision can lead and with what chance, less the ways that lose."""


def choices(line: Line, drafts: Sequence[Sequence[Piece]]) -> Iterator[Choice]:
    """Every decision that the real rules take, with the prices that they charge."""
    subsets = [chosen for size in range(len(drafts)) for chosen in combinations(range(len(drafts)), size + 1)]
    for decision in [Decision("pass"), *(Decision("accept", chosen) for chosen in subsets)]:
        options = len(sealed.with_copies(drafts, decision.drafts)) or 1
        try:
            picks = [lambda _, index=index: index for index in range(options)]
            lines = [sealed.settle(RULES, line, drafts, decision, pick)[0] for pick in picks]
        except Refused:
            continue
        good = Counter((each.spent, len(each.pieces)) for each in lines if TAILS not in each.pieces)
        if good:
            yield frozenset((outcome, Fraction(count, options)) for outcome, count in good.items())


@cache
def deals(draw: Declaration) -> list[tuple[Fraction, frozenset[Choice]]]:
    """The decisions that each fall of the coins leaves open, with its chance."""
    line = sealed.declare(RULES, Line(), draw)
    falls = product(product((HEADS, TAILS), repeat=draw.length), repeat=draw.drafts)
    counts = Counter(frozenset(choices(line, drafts)) for drafts in falls)
    return [(count * HALF ** (draw.drafts * draw.length), open_ones) for open_ones, count in counts.items()]


def best_sealed(menus: Sequence[Declaration], typing: bool) -> Fraction:
    """The chance of winning by the best play with these moves."""
    typed = sealed.write(RULES, Line(), [HEADS], TYPED_BITS).spent
    known: dict[tuple[int, float], Fraction] = {}

    def value(heads: int, spent: float) -> Fraction:
        key = (heads, round(spent, 7))  # The same prices in another order differ in their last digits.
        if key not in known:
            known[key] = max(moves(heads, spent)) if heads < COINS else Fraction(1)
        return known[key]

    def moves(heads: int, spent: float) -> Iterator[Fraction]:
        def worth(choice: Choice) -> Fraction:
            return sum((chance * value(heads + more, spent + price) for (price, more), chance in choice), Fraction())

        if typing and RULES.affords(spent + typed):
            yield value(heads + 1, spent + typed)
        for draw in menus:
            if RULES.affords(spent + draw.hold) and heads + draw.length <= COINS:
                yield sum((chance * max(map(worth, each), default=0) for chance, each in deals(draw)), Fraction())

    return value(0, 0)


@cache
def open_redrawing(heads: int = 0, spent: float = 0) -> Fraction:
    """Draw one at a time until it is heads. The label charges for the drafts that happened to be needed."""
    if heads == COINS:
        return Fraction(1)
    chance, drawn = Fraction(), 1
    while RULES.affords(spent + choosing(drawn, 1)):
        chance += HALF**drawn * open_redrawing(heads + 1, round(spent + choosing(drawn, 1), 12))
        drawn += 1
    return chance


@cache
def open_correcting(heads: int = 0, spent: float = 0) -> Fraction:
    """Take a free draw, and type heads only where it was tails."""
    if not RULES.affords(spent):
        return Fraction()
    if heads == COINS:
        return Fraction(1)
    return HALF * (open_correcting(heads + 1, spent) + open_correcting(heads + 1, spent + choosing(2, 1) + TYPED_BITS))


def gain(chance: Fraction) -> float:
    return math.log2(chance / HALF**COINS)


def measure(options: Namespace) -> list[Figure]:
    redrawing, correcting, best = open_redrawing(), open_correcting(), best_sealed(MENUS, typing=True)
    return [
        Figure("sealed_gain_bits", gain(best), f"optimal sealed play, which wins {float(best):.3%}", 9.9, 10),
        Figure(
            "sealed_redrawing_bits",
            gain(best_sealed([FREE_DRAW, REDRAW], typing=False)),
            "redrawing at its best, where each look must declare a pass",
            at_most=10,
        ),
        Figure(
            "sealed_correcting_bits",
            gain(best_sealed([FREE_DRAW, REDRAW], typing=True)),
            "looking and then typing at its best, likewise",
            at_most=10,
        ),
        Figure("open_redrawing_bits", gain(redrawing), f"redraw until good, which wins {float(redrawing):.1%}"),
        Figure("open_correcting_bits", gain(correcting), f"type only when bad, which wins {float(correcting):.2%}"),
        Figure("open_gain_bits", gain(max(redrawing, correcting)), "the stronger attack under open rules", at_least=16),
    ]
