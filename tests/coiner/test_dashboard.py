from tests.analytics.conftest import tables  # noqa: F401
from tests.coiner.conftest import DECOYS, add_word
from treadle.sdk.projects import record_usage


def test_the_dashboard_agrees_with_a_count_by_hand(project, owner, editor, viewer, base, tables):  # noqa: F811
    for person, tool, words in (owner, "blend", 6), (owner, "blend", 4), (editor, "picture", 3), (editor, "words", 7):
        record_usage(person.user, "coiner", "search", project=project, tool=tool, amount=words)
    ids = [add_word(project, owner, word, kept=False).pk for word in ("alphance", "betitude", "gammify")]
    first, second, third = (f"coiner/words/{pk}" for pk in ids)
    for url in first, first, second, third:
        owner.put(f"{url}/kept", {"kept": True})
    owner.put(f"{third}/kept", {"kept": False})
    for person, choice in (owner, "alphance"), (editor, "alphance"), (viewer, DECOYS[0]), (viewer, "alphance"):
        person.post(f"{first}/guess", {"choice": choice})
    viewer.put(f"{second}/vote", {"value": 1})
    owner.post(f"{base}/evolutions", {"words": ids[:2]})

    assert {key: rows[-1][1:] for key, rows in tables("plugin-coiner", step="month").items()} == {
        "searches": [2, 0, 1, 1, 2],
        "words": [20, 3, 1, 1, 15.0],
        "guesses": [1, 1, 50.0],
        "experiments": [0, 1],
    }
