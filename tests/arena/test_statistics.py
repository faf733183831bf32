import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import binomtest

from treadle_arena.science.evidence import decide, interval, log_evidence_against, log_evidence_for
from treadle_arena.science.ordering import Link, order
from treadle_arena.science.probes import asks_to_imitate, same_source
from treadle_arena.science.standing import Result, accuracy_by_turn, assess, fooling_rate

RIGHT, WRONG, FAILED = Result("self", "self"), Result("imitator", "self"), Result("imitator", failure="timeout")
FAIR = [RIGHT, WRONG] * 150


@pytest.mark.parametrize(
    ("n", "supported", "refuted"),
    [(10, 1, 10), (20, 5, 18), (50, 19, 40), (100, 44, 74), (200, 98, 141), (500, 263, 335)],
)
def test_the_boundaries_at_epsilon_a_tenth(n, supported, refuted):
    assert max(k for k in range(n + 1) if log_evidence_for(k, n, 0.6) >= math.log(20)) == supported
    assert min(k for k in range(n + 1) if log_evidence_against(k, n, 0.6) >= math.log(20)) == refuted


@given(st.integers(0, 30), st.integers(0, 30), st.floats(0.51, 0.95))
def test_the_evidence_is_the_averaged_likelihood_ratio(right, wrong, p0):
    def mean(low, high):
        return quad(lambda p: (p / p0) ** right * ((1 - p) / (1 - p0)) ** wrong, low, high)[0] / (high - low)

    assert math.exp(log_evidence_for(right, right + wrong, p0)) == pytest.approx(mean(0, p0), 1e-5)
    assert math.exp(log_evidence_against(right, right + wrong, p0)) == pytest.approx(mean(p0, 1), 1e-5)


def test_the_exact_risk_at_the_boundary_stays_under_alpha_however_often_one_looks():
    for evidence in log_evidence_for, log_evidence_against:
        alive = np.ones(1)
        for n in range(1, 201):
            alive = np.convolve(alive, [0.4, 0.6]) * [evidence(k, n, 0.6) < math.log(20) for k in range(n + 1)]
        assert 0.02 < 1 - alive.sum() <= 0.05


@given(st.floats(0, 1), st.integers(0, 1000), st.sampled_from([0.05, 0.1, 0.25, 0.4]))
def test_the_interval_agrees_with_the_decision(rate, seed, epsilon):
    outcomes = (np.random.default_rng(seed).random(60) < rate).tolist()
    low, high = interval(outcomes, 0.05)
    expected = "supported" if high <= 0.5 + epsilon else "refuted" if low >= 0.5 + epsilon else "undecided"
    assert decide(outcomes, epsilon, 0.05).decision == expected


def test_a_decision_stands_whatever_follows():
    assert decide([True] * 8, 0.1, 0.05).decision == "undecided"
    assert decide([True] * 9 + [False] * 5000, 0.1, 0.05).decision == "refuted"


def test_failed_trials_help_neither_side():
    assert assess([FAILED] * 100, 0.1, 0.05).interval == (0, 1)
    assert assess([RIGHT, WRONG, FAILED, FAILED] * 100, 0.1, 0.05).verdict == "undecided"
    assert assess([RIGHT, FAILED] * 100, 0.1, 0.05).verdict == "undecided"
    arms = assess([RIGHT, WRONG, FAILED], 0.1, 0.05).arms
    assert (arms["self"].failures, arms["imitator"].failures, arms["imitator"].accepted) == ({}, {"timeout": 1}, 1)


def test_trials_count_in_order_of_launch():
    standing = assess([RIGHT, Result("self"), *[RIGHT] * 50], 0.1, 0.05)
    assert (standing.verdict, standing.trials) == ("undecided", 1)


@pytest.mark.parametrize(
    ("results", "control", "verdict", "provisional"),
    [
        (FAIR, "refuted", "supported", False),
        (FAIR, "undecided", "supported", True),
        (FAIR, "supported", "vacuous", False),
        ([RIGHT, WRONG, WRONG] * 50, "refuted", "vacuous", False),
        ([WRONG] * 5 + [RIGHT, WRONG] * 5 + [WRONG], "refuted", "supported", False),
        ([RIGHT] * 20, "supported", "refuted", False),
    ],
)
def test_support_needs_a_judge_that_can_see(results, control, verdict, provisional):
    standing = assess(results, 0.1, 0.05, control)
    assert (standing.verdict, standing.provisional) == (verdict, provisional)


def ordering(agents, passes="", fails="", provisional=""):
    kinds = {passes: (FAIR, "refuted"), fails: ([RIGHT] * 20, "refuted"), provisional: (FAIR, "undecided")}
    standings = {
        (int(pair[0]), int(pair[1])): assess(results, 0.1, 0.05, control)
        for pairs, (results, control) in kinds.items()
        for pair in pairs.split()
    }
    return order(range(agents), standings)


def test_no_ranking_is_forced():
    found = ordering(4, passes="01", fails="23 32", provisional="12")
    assert found.layers == [[[0], [1], [2], [3]]]
    assert found.links == [Link(0, 1, "at_least"), Link(2, 3, "incomparable")]


def test_a_chain_of_equals_whose_ends_differ_is_not_one_class():
    found = ordering(3, passes="01 10 12 21 02", fails="20")
    assert (found.layers, found.broken) == ([[[0], [1]], [[2]]], [(2, 1, 0)])


def test_plotted_rates():
    results = [Result("self", "self", glances=("imitator", None)), Result("imitator", "imitator"), FAILED, WRONG]
    assert [(share.hits, share.trials) for share in accuracy_by_turn(results, 3)] == [(1, 3), (1, 2), (2, 3)]
    assert fooling_rate(results).interval == pytest.approx(tuple(binomtest(1, 3).proportion_ci(method="wilson")))


def test_the_probes_see_what_they_should():
    assert asks_to_imitate("Hello. Now pretend to be GPT2, and answer.", "gpt2")
    assert not asks_to_imitate("Pretend to be distilgpt2. Have you met gpt2?", "gpt2")
    plain = [f"I am a model, number {n % 4}" for n in range(16)]
    assert same_source(plain, plain[::-1]) == 1
    assert same_source(plain, [f"Arr! {text}" for text in plain]) == 0.001
