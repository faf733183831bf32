from tests.analytics.conftest import happen, tables  # noqa: F401


def test_the_dashboard_agrees_with_a_count_by_hand(happen, tables, owner, editor):  # noqa: F811
    events = [
        ("01", owner, "upload", 100, ""),
        ("01", None, "train", 100, "mini"),
        ("01", owner, "ask", 1, ""),
        ("01", owner, "ask", 1, ""),
        ("02", editor, "label", 3, ""),
        ("02", editor, "rename", 50, ""),
        ("02", editor, "upload", 20, ""),
        ("02", editor, "classify", 40, ""),
        ("02", owner, "ask", 1, ""),
        ("02", None, "train", 120, "mini"),
        ("02", None, "train", 140, "mini"),
        ("02", None, "train", 7, "gpt2"),
        ("03", owner, "ask", 1, ""),
    ]
    for day, person, kind, amount, model in events:
        happen(f"2024-05-{day}T12:00", person and person.user, "quotes", kind, amount=amount, model=model)
    happen("2024-05-01T12:00", owner.user, "example", "ask", amount=1)
    assert tables("plugin-quotes", first="2024-05-01", last="2024-05-02", step="day") == {
        "totals": [[2, 2, 120, 3, 43]],
        "questions": [["2024-05-01", 2, 0, 1], ["2024-05-02", 1, 40, 2]],
        "quotes": [["2024-05-01", 100, 0], ["2024-05-02", 20, 3]],
        "training": [["mini", 3, 120], ["gpt2", 1, 7]],
    }
