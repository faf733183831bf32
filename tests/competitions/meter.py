"""A warmth meter that needs no encoder: a text is as warm as the test says."""

import pytest

from treadle_competitions.science import drift

FETCHERS = ["play.warmth", "daily.puzzles", "organise.scoring"]


class Meter:
    reading = 0
    """What every text measures from now on."""


@pytest.fixture
def meter(monkeypatch):
    meter = Meter()
    monkeypatch.setattr(drift, "warmth", lambda encoder, theme, text: meter.reading)
    monkeypatch.setattr(drift, "best_card", lambda encoder, theme, written, cards: 0)
    for module in FETCHERS:
        monkeypatch.setattr(f"treadle_competitions.{module}.fetch_model", lambda *arguments: None)
    return meter
