"""Synthetic curators with a planted law."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from benchmarks.support.planted import SIZES, SLOPE, ZERO_AT, bot, coverage, people, planted
from treadle_studies.science.laws import fit_law
from treadle_studies.science.needs import Observation, Sample, saving
from treadle_studies.science.orders import gets_tool, schedule


def test_with_nothing_censored_the_interval_is_students():
    spent = [0.8, 1.0, 1.1, 1.3, 1.45, 0.9]
    need = Sample([Observation("exactly", each) for each in spent]).need()
    low, high = stats.ttest_1samp(spent, 0).confidence_interval()
    assert (need.value, need.low, need.high) == pytest.approx((np.mean(spent), low, high), abs=0.02)


def test_censored_attempts_give_the_fit_that_scipy_does():
    seen = people(np.random.default_rng(1), 1.4, 200)
    exact, more = ([each.bits_per_token for each in seen if each.bound == bound] for bound in ("exactly", "more than"))
    expected, _ = stats.norm.fit(stats.CensoredData(exact, right=more))
    assert len(more) > 80
    assert Sample(seen).need().value == pytest.approx(expected, abs=0.015)
    assert np.mean(exact) < 1.25  # What dropping them would have said of a need of 1.4


def test_one_sided_attempts_give_only_a_bound():
    never = Sample([Observation("more than", 1.0)] * 8).need()
    assert (never.value, never.high) == (None, None)
    assert never.low == pytest.approx(1, abs=0.02)
    always = Sample([Observation("at most", 0)] * 8).need()
    assert (always.value, always.high) == (0, 0)
    alone = Sample([Observation("exactly", 0.5)]).need()
    assert (alone.value, alone.low, alone.high) == (0.5, 0, None)


@pytest.mark.parametrize("curator", [people, bot])
def test_a_planted_law_is_recovered(curator):
    rng = np.random.default_rng(2)
    law = fit_law([(size, Sample(curator(rng, planted(size), 300))) for size in SIZES])
    assert law.slope.value == pytest.approx(SLOPE, abs=0.06)
    assert math.log10(law.zero_at.value) == pytest.approx(math.log10(ZERO_AT), abs=0.3)
    assert law.zero_at.low < law.zero_at.value < law.zero_at.high


@pytest.mark.parametrize(("curator", "straying"), [(people, 0.1), (bot, 0)])
@pytest.mark.slow
def test_intervals_cover_at_their_stated_rate(curator, straying):
    rates = coverage(curator, straying, studies=50)
    assert 0.91 <= rates.pop("need") <= 0.99  # Of 250
    assert min(rates.values()) >= 0.86, rates  # Of 50, where a true 95% falls below this 1 time in 300


def test_a_law_is_not_extrapolated_without_grounds():
    rng = np.random.default_rng(3)

    def law(needs):
        return fit_law([(size, Sample(people(rng, need, 30))) for size, need in zip(SIZES, needs, strict=False)])

    assert "Too few models" in (few := law([1.2, 0.8, 0.4])).caveat
    assert "no clear fall" in (flat := law([0.8] * 5)).caveat
    assert "only a bound" in (unmeasured := law([9, 1.2, 0.8, 0.4])).caveat
    assert (few.zero_at, flat.zero_at, unmeasured.zero_at, few.curve) == (None, None, None, [])
    assert flat.curve


def test_a_tools_saving_is_recovered_across_curators_who_differ():
    rng = np.random.default_rng(4)
    without, having = ([people(rng, rng.normal(need, 0.1), 4) for _ in range(20)] for need in (1.1, 0.7))
    found = saving(without, having)
    assert 0.1 < found.low < 0.4 < found.high < 0.7
    assert saving(without[:2], having) is None


@pytest.mark.parametrize("models", [2, 3, 4, 5])
def test_orders_balance_places_and_neighbours(models):
    orders = [[model for _, model in schedule("secret", curator, 1, models)] for curator in range(2 * models)]
    places = Counter(each for order in orders for each in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), set(places.values())) == (models**2, {2})
    assert (len(neighbours), set(neighbours.values())) == (models * (models - 1), {2})


def test_the_secret_deals_the_order_and_the_tool():
    assert len({tuple(schedule(str(secret), 0, 1, 3)) for secret in range(60)}) == 6
    dealt = [(gets_tool("secret", 2 * pair), gets_tool("secret", 2 * pair + 1)) for pair in range(20)]
    assert set(dealt) == {(True, False), (False, True)}
