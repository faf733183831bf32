import itertools

import pytest

from tests.competitions.contest import Contest


@pytest.fixture(autouse=True)
def fixed_dice(monkeypatch):
    """The same seeds and pseudonyms in every run."""
    numbers = itertools.count()
    monkeypatch.setattr("secrets.token_hex", lambda size: f"{next(numbers):0{2 * size}x}")
    monkeypatch.setattr("random.SystemRandom.shuffle", lambda self, teams: teams.sort(key=lambda team: team.name))


@pytest.fixture
def contest_with(owner, project):
    return lambda **terms: Contest(owner, project, **terms)


@pytest.fixture
def contest(contest_with):
    return contest_with()


@pytest.fixture
def desk(contest):
    """Ann's, with writing open."""
    ann = contest.admit("ann")
    contest.end("registration")
    return contest.desk(ann)
