import pytest

from treadle.accounts.models import User

pytestmark = pytest.mark.database


def test_selection_intervention_branching_and_experience(happen, tables):
    old, new = User.objects.create(username="old"), User.objects.create(username="new")
    happen("2021-03-02 12:00", old, "curation", "write", tool="typing", amount=9)  # Their twelfth move,
    happen("2021-03-01 13:00", old, "curation", "draw", tool="drafts", amount=2)  # the eleventh,
    happen("2021-03-01 12:00", old, "curation", "draw", tool="drafts", amount=4)  # and the tenth.
    for _ in range(9):
        happen("2021-02-01 12:00", old, "curation", "draw", tool="drafts", amount=8)
    happen("2021-03-01 12:00", new, "curation", "draw", tool="drafts", amount=4)
    happen("2021-03-01 12:00", new, "curation", "plant")
    found = tables("plugin-curation", first="2021-03-01", last="2021-03-02", step="day")
    assert found["bits"] == [["2021-03-01", 0, 5], ["2021-03-02", 9, 0]]
    assert found["branching"] == [[1, 0], [2, 1], [3, 0], [4, 2]]
    assert found["tools"] == [["Drafts", 3, 2], ["Typing", 1, 1]]
    assert found["experience"] == [["Moves 1–10", 2, 0, 4, 0, 2, 2], ["11–30", 0.5, 4.5, 2, 50, 2, 1]]
