import numpy as np
import pytest

from treadle_coiner.science.naming_game import Game, contacts, play


def last(**settings):
    return list(play(Game(**settings)))[-1]


def test_the_unbiased_game_scales_as_published():
    """Baronchelli and others (2006): the peak and the time grow as N^1.5, and N/2 words are invented."""
    sizes, peaks, times = [100, 200, 400], [], []
    for size in sizes:
        runs = [list(play(Game(size, 1000, seed=seed))) for seed in range(12)]
        peaks.append(np.mean([max(each.vocabulary for each in run) for run in runs]))
        times.append(np.mean([run[-1].number * size for run in runs]))
        assert np.mean([run[-1].invented for run in runs]) == pytest.approx(size / 2, rel=0.06)
    assert np.polyfit(np.log(sizes), np.log(peaks), 1)[0] == pytest.approx(1.41, abs=0.1)
    assert np.polyfit(np.log(sizes), np.log(times), 1)[0] == pytest.approx(1.36, abs=0.15)


@pytest.mark.parametrize(("committed", "outcome"), [(0.05, None), (0.15, 1)])
def test_a_committed_minority_tips_the_rest_past_a_tenth(committed, outcome):
    game = {"agents": 500, "guessability": (1, 1), "committed": committed, "championed": 1, "established": 0}
    assert {last(**game, seed=seed).agreed for seed in range(4)} == {outcome}


@pytest.mark.parametrize("network", ["complete", "small-world", "scale-free"])
def test_the_more_guessable_word_wins(network):
    ends = [last(network=network, guessability=(0.3, 0.8), seed=seed) for seed in range(4)]
    assert [(each.agreed, each.shares) for each in ends] == [(1, [0, 1])] * 4


def test_only_the_scale_free_network_has_hubs():
    assert max(map(len, contacts(Game(500, network="scale-free")))) > 30
    assert max(map(len, contacts(Game(500, network="small-world")))) < 12
