from datetime import date, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from tests.competitions.contest import Desk
from tests.demos.conftest import id_in, start
from tests.support.people import PASSWORD, Person
from treadle_competitions.daily import attempts
from treadle_competitions.host.backups import restored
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
    wordy, terse, twin, unfinished = play(owner), play(Person("bob")), play(Person("cy")), play(Person())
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


def test_a_guest_sees_where_they_would_place_and_keeps_the_entry_on_signing_in(play, owner, editor, stranger):
    play(owner).write(" big ox")
    desk = play(guest := Person())
    desk.write(" ox")
    assert "That would be place 1 of 2" in guest.page(f"/competitions/daily/entries/{desk.id}/")
    guest.client.post("/account/sign-in/", {"login": editor.user.username, "password": PASSWORD})
    assert play(editor).id == desk.id
    assert [row["entry"].player for row in stranger.client.get("/competitions/daily/").context["rows"]] == [owner.user]


def test_an_account_that_has_played_keeps_its_own_entry_and_the_guests(play, owner):
    own, second = play(owner), play(guest := Person())
    guest.client.post("/account/sign-in/", {"login": owner.user.username, "password": PASSWORD})
    assert play(owner).id == own.id
    owner.get(second.path)


def test_an_entry_that_a_restore_rewound_is_not_ranked(play, owner, editor):
    play(editor).write(" big ox")
    desk = play(owner)
    restored.item(timezone.now())
    desk.write(" ox")
    assert [record.entry.player for record in attempts.ranked_finishes(DAY)] == [editor.user]
