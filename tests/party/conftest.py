from dataclasses import replace

import numpy as np
import pytest

from tests.party.evening import Evening
from treadle_competitions.play import warmth
from treadle_competitions.science import drift
from treadle_party.science.games import GAMES


def count_letters(weights, texts):
    counts = np.array(
        [[0.01 + text.lower().count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]
    )
    return counts / np.linalg.norm(counts, axis=1, keepdims=True)


@pytest.fixture
def short_games(monkeypatch):
    """Stories of two or three hands, whose warmth is measured by their letters in place of an encoder."""
    monkeypatch.setattr(drift, "embed", count_letters)
    monkeypatch.setattr(drift, "HOTTEST_COSINE", 1)
    monkeypatch.setattr(warmth, "fetch_model", lambda *arguments: None)
    monkeypatch.setattr("treadle_party.science.games.OVERRUN", 1)
    for name, game in GAMES.items():
        monkeypatch.setitem(GAMES, name, replace(game, length=37, budget=game.budget if game.shared else 400))


@pytest.fixture
def evening(owner, project, short_games):
    return lambda *names, **settings: Evening(owner, project, names, **settings)
