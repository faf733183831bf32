from tests.analytics.conftest import tables  # noqa: F401
from tests.arena.scripts import Script
from tests.support.people import run_jobs


def test_the_dashboard_counts_trials_and_the_games_that_began(arena, owner, tables):  # noqa: F811
    ann, bob = arena.enrol(Script("Ann"), Script("Bob"))
    arena.play([ann, bob], max_trials=3)
    begun = arena.open_game(mode="referee", imitator=ann, target=bob)
    never = arena.open_game(mode="twins", imitator=ann)
    run_jobs()
    for game in begun, never:
        owner.post(f"{game}/leave")
    found = tables("plugin-arena", step="month")
    assert found["trials"][-1][1:] == [12, 10 * sum(len(script.calls) for script in arena.offered), 1, 0]
    assert found["games"][-1][1:] == [0, 0, 1]
