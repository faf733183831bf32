from datetime import date, timedelta

import pytest
from django.db.models import F

from tests.competitions.contest import Desk
from tests.demos.conftest import id_in, start
from tests.support.people import Person
from treadle_competitions.daily import attempts
from treadle_competitions.models import Entry, LedgerRecord
from treadle_competitions.science import puzzles

DAY = date(2100, 3, 4)


@pytest.fixture
def play(install, unprepared, monkeypatch):
    """The tiny model finds every letter dear, so the phrase is two letters."""
    monkeypatch.setattr(puzzles, "PHRASES", ("ox",))
    monkeypatch.setattr(puzzles, "BUDGET", 200)
    monkeypatch.setattr(attempts, "today", lambda: DAY)
    return lambda person: Desk(person, id_in(start(person, "competitions")))


def test_no_puzzle_returns_for_667_days():
    days = [puzzles.puzzle_of(DAY + timedelta(days=n)) for n in range(667)]
    assert len({(each.opening, each.phrase) for each in days}) == 667
    assert not any(each.rules.finds_phrase(each.opening) for each in days)


def test_the_board_ranks_by_bits_with_ties_and_shows_no_text(play, owner, stranger):
    wordy, terse, twin, unfinished = play(owner), play(Person()), play(Person()), play(Person())
    wordy.write(" zq")
    spent = [desk.write(" ox")["spent"] for desk in (wordy, terse, twin)]
    unfinished.draw(drafts=2)
    response = stranger.client.get("/competitions/daily/")
    rows = [(row["place"], str(row["entry"].pk), row["bits"]) for row in response.context["rows"]]
    assert rows == [(1, terse.id, spent[1]), (1, twin.id, spent[2]), (3, wordy.id, spent[0])]
    result = stranger.page(f"/competitions/daily/results/{wordy.id}/")
    assert "place 3 of 3" in result and "✎✎" in result and " zq" not in result + response.text
    assert f"Bit golf 2100-03-04: {spent[0]:.2f} bits ✎✎" in owner.page(f"/competitions/daily/entries/{wordy.id}/")
    stranger.page(f"/competitions/daily/results/{unfinished.id}/", status=404)
    owner.page(f"/competitions/daily/entries/{terse.id}/", status=404)


def test_there_is_one_try_a_day_on_dice_of_ones_own(play, owner, monkeypatch):
    first = play(owner)
    assert play(owner).id == first.id
    play(Person())
    assert Entry.objects.values("seed").distinct().count() == 2
    monkeypatch.setattr(attempts, "today", lambda: DAY + timedelta(days=1))
    assert play(owner).state["prompt"] != first.state["prompt"]
    owner.page(f"/competitions/daily/?day={DAY}")
    for day in ("2100-03-06", "9999-12-31", "soon"):
        owner.page(f"/competitions/daily/?day={day}", status=404)


def test_a_finish_after_midnight_is_not_on_the_board(play, owner):
    play(owner).write(" ox")
    assert attempts.finishes(DAY).count() == 1
    LedgerRecord.objects.update(at=F("at") + timedelta(days=365 * 200))
    assert attempts.finishes(DAY).count() == 0
