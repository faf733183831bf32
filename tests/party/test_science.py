from random import Random

import pytest

from treadle.sdk.errors import Refused
from treadle_competitions.sdk.science import drift
from treadle_party.science import nicknames
from treadle_party.science.games import GAMES
from treadle_party.science.points import Result, ballot_points, place_of
from treadle_party.science.prompts import Prompt, deck, next_prompt, parse_own
from treadle_party.science.scenes import Scene, reveal_scenes


@pytest.mark.parametrize("game", GAMES)
def test_each_deck_has_sixty_prompts_and_a_room_gets_none_twice(game):
    assert len(set(deck(game))) >= 60
    played, dice = [], Random(0)
    for _ in range(12):
        played.append(next_prompt(game, [], played, dice))
    assert len({prompt.opening for prompt in played}) == 12
    assert {len(set(prompt.themes)) for prompt in played} == {GAMES[game].themes}


def test_the_hosts_prompts_come_first_in_the_games_that_they_suit():
    own = parse_own("The boss said\r\n\r\n We saw | Pirates, ship \r\nAt dawn")
    pirates = Prompt("We saw", (drift.Theme("Pirates", ("ship",)),))
    assert next_prompt("drift", own, [], Random(0)) == pirates
    assert next_prompt("story", own, [Prompt("The boss said")], Random(0)) == Prompt("At dawn")
    assert next_prompt("drift", own, [pirates], Random(0)) in deck("drift")
    with pytest.raises(Refused, match="Line 2 needs an opening before the"):
        parse_own("Fine\nNo theme |")


@pytest.mark.parametrize("stories", range(1, 28))
def test_every_story_is_read_once_and_voted_on_within_five_ballots(stories):
    scenes = reveal_scenes("story", dict.fromkeys(range(1, stories + 1), 0), 0, Random(stories))
    ballots = [scene for scene in scenes if scene.kind == "ballot"]
    favourites = [ballot.stories for ballot in ballots if ballot.question == "favourite"]
    assert len(ballots) <= 5
    assert sorted(number for group in favourites for number in group) == list(range(stories + 1))
    assert sorted(scene.stories[0] for scene in scenes if scene.kind == "reading") == list(range(stories + 1))
    assert 2 <= min(map(len, favourites)) >= max(map(len, favourites)) - 1
    assert ballots[-1] == Scene("ballot", "model", favourites[-1]) and 0 in favourites[-1]


STORIES = {0: Result([]), 1: Result([1, 2], theme=3), 2: Result([3])}


@pytest.mark.parametrize(
    ("ballot", "votes", "points"),
    [
        (Scene("ballot", "favourite", (2, 0, 1)), {1: 0, 2: 1, 3: 2, 4: 2}, {1: 600, 2: 600, 3: 300}),
        (Scene("ballot", "model", (2, 0, 1)), {1: 0, 2: 1, 3: 1}, {2: 300, 3: 300}),
        (Scene("ballot", "theme", (1,)), {3: 3, 4: 0, 5: 1}, {1: 200, 2: 200, 3: 150}),
        (Scene("ballot", "theme", (1,)), {}, {}),
        (Scene("ballot", "card", (0,)), {1: 0, 2: 4, 3: 4}, {2: 100, 3: 100}),
    ],
)
def test_a_ballots_points(ballot, votes, points):
    assert ballot_points(ballot, votes, STORIES) == points


def test_equal_scores_share_a_place():
    assert [place_of(score, [5, 9, 9, 1]) for score in (9, 5, 1)] == [1, 3, 4]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Mary   Jo ", "Mary Jo"),
        ("明美", "明美"),
        ("می\u200cنا", "می\u200cنا"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("a\u202eb", "ab"),
    ],
)
def test_a_nickname_may_be_in_any_script(typed, name):
    assert nicknames.clean(typed) == name


@pytest.mark.parametrize("typed", ["", "  ", "\u200b\u3164", "x" * 21])
def test_a_blank_or_long_nickname_is_refused(typed):
    with pytest.raises(Refused):
        nicknames.clean(typed)
