import pytest

from tests.competitions.contest import Contest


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
