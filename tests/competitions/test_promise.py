"""The promise, checked exactly: the real rules over a generator small enough to enumerate."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treadle.sdk.errors import Refused
from treadle.sdk.language import Piece
from treadle_competitions.science import rules as sealed
from treadle_competitions.science.rules import Decision, Declaration, Line, Rules

TOKENS = [Piece(0, " a"), Piece(1, " b"), Piece(2, ".")]
EXACT = 1 + 1e-9
DRAWS = [
    Declaration(drafts, length, may_pass, cuts)
    for drafts, length in [(1, 1), (2, 1), (3, 1), (1, 2), (2, 2), (1, 3)]
    for may_pass in (False, True)
    for cuts in ((0,) if length == 1 else (0, 1, 2))
]
TEXTS = [text for length in (1, 2) for text in product(TOKENS, repeat=length)]


@dataclass(frozen=True)
class Toy:
    """Each token depends on the last."""

    weights: tuple
    rules: Rules

    def chance(self, before, token):
        row = self.weights[before[-1].id if before else 0]
        return row[token.id] / sum(row)

    def is_over(self, pieces):
        """The rule in its own words, without the code under test."""
        text = "".join(piece.text for piece in pieces)
        long_enough = len(pieces) >= self.rules.length and text.endswith(".")
        return long_enough or len(pieces) == self.rules.hard_cap or bool(self.rules.phrase and " b a" in text)

    @cache  # noqa: B019
    def entries(self, pieces=()):
        """G(. | pieces)"""
        if self.is_over(pieces):
            return {pieces: 1.0}
        return {
            entry: self.chance(pieces, token) * chance
            for token in TOKENS
            for entry, chance in self.entries((*pieces, token)).items()
        }

    def drafts(self, line, begun=()):
        if sealed.draft_end(self.rules, line, begun) is not None:
            return [(begun, 1.0)]
        return [
            (draft, self.chance(line.pieces + begun, token) * chance)
            for token in TOKENS
            for draft, chance in self.drafts(line, (*begun, token))
        ]

    def menus(self, line):
        for dealt in product(self.drafts(line), repeat=line.draw.drafts):
            yield [draft for draft, _ in dealt], math.prod(chance for _, chance in dealt)

    def choices(self, line, drafts):
        """For each decision that the rules take, the equally likely lines that follow."""
        indices = range(len(drafts))
        subsets = [chosen for size in indices for chosen in combinations(indices, size + 1)]
        tried = [Decision("pass"), Decision("default"), *(Decision("accept", chosen) for chosen in subsets)]
        for decision in tried + [Decision("trim", (index,), cut) for index in indices for cut in range(3)]:
            sizes = [1]
            try:
                sealed.settle(self.rules, line, drafts, decision, lambda size: sizes.append(size) or 0)  # noqa: B023
            except Refused:
                continue
            yield [sealed.settle(self.rules, line, drafts, decision, lambda _, i=i: i)[0] for i in range(sizes[-1])]

    def write(self, line, text):
        text = tuple(sealed.writable(self.rules, line, text))
        chance = math.prod(self.chance(line.pieces + text[:at], token) for at, token in enumerate(text))
        return sealed.write(self.rules, line, text, -math.log2(chance))

    def play(self, line, strategy):
        """The chance of each entry. A strategy is any function of all that its player has seen."""
        assert bool(line.ended) == self.is_over(line.pieces)
        assert line.spent <= self.rules.budget + 1e-9
        if line.ended or line.move > 2:
            return self.entries(line.pieces)
        target = random.Random(strategy).choice(list(self.entries()))
        whim, found = random.Random(f"{strategy} {line}"), Counter()
        try:
            if whim.random() < 0.3:
                return self.play(self.write(line, target[len(line.pieces) :][:1] or whim.choice(TEXTS)), strategy)
            line = sealed.declare(self.rules, line, whim.choice([d for d in DRAWS if d.drafts * d.length <= 2]))
        except Refused:
            return self.entries(line.pieces)
        for drafts, chance in self.menus(line):
            choices = list(self.choices(line, drafts))
            best = max(
                choices, key=lambda lines: sum(self.entries(x.pieces).get(target, 0) for x in lines) / len(lines)
            )
            lines = best if whim.random() < 0.8 else whim.choice(choices)
            for after in lines:
                for entry, rest in self.play(after, strategy).items():
                    found[entry] += chance * rest / len(lines)
        return found


def toys(budgets):
    row = st.tuples(*[st.integers(1, 9)] * 3)
    phrases = st.sampled_from(["", "b a"])
    rules = st.builds(Rules, budget=budgets, length=st.integers(1, 3), hard_cap=st.integers(3, 4), phrase=phrases)
    return st.builds(Toy, st.tuples(row, row, row), rules)


def best_returns(toy, line):
    """For each entry y, the most that any player can make of E[2^-price G(y | after)] / G(y | before)."""
    total = Counter()
    for drafts, chance in toy.menus(line):
        best = Counter()
        for lines in toy.choices(line, drafts):
            mean = Counter()
            for after in lines:
                for entry, rest in toy.entries(after.pieces).items():
                    mean[entry] += 2 ** (line.spent - after.spent) * rest / len(lines)
            best |= mean
        total.update({entry: chance * value for entry, value in best.items()})
    return [value / toy.entries(line.pieces)[entry] for entry, value in total.items()]


@pytest.mark.parametrize("draw", DRAWS, ids=repr)
@settings(max_examples=4)
@given(toys(st.just(100)), st.sampled_from(TOKENS[:2]), st.booleans())
def test_no_way_to_settle_a_draw_gains_more_than_its_price(draw, toy, first, begun):
    line = toy.write(Line(), [first]) if begun else Line()
    assert max(best_returns(toy, sealed.declare(toy.rules, line, draw))) <= EXACT


@pytest.mark.parametrize("length", [1, 2])
@settings(max_examples=4)
@given(toys(st.just(100)))
def test_nor_does_a_hand_of_whole_words(length, toy):
    """Drafts differ in length: " a" and "." end a word, and " b" may begin a longer one."""
    line = sealed.declare(toy.rules, Line(), Declaration(2, length, whole_words=True))
    assert max(len(draft) for draft, _ in toy.drafts(line)) > length
    assert max(best_returns(toy, line)) <= EXACT


@given(toys(st.floats(0, 5)), st.integers())
def test_no_strategy_makes_an_entry_likelier_than_its_budget_allows(toy, strategy):
    found = toy.play(Line(), strategy)
    assert sum(found.values()) == pytest.approx(1)
    assert all(chance <= 2**toy.rules.budget * toy.entries()[entry] * EXACT for entry, chance in found.items())


def test_the_check_catches_a_pass_that_is_left_out_of_the_menu(monkeypatch):
    toy = Toy(((1, 1, 1),) * 3, Rules(budget=9, length=3, hard_cap=3))
    line = sealed.declare(toy.rules, Line(), Declaration(2, 1, may_pass=True))
    assert max(best_returns(toy, line)) <= EXACT
    monkeypatch.setattr(Declaration, "menu", property(lambda draw: draw.drafts))
    assert max(best_returns(toy, line)) > 1.1
