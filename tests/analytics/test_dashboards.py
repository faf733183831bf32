"""Every expected number here was counted from the events listed above it."""

import pytest

from tests.quotes.files import sheets_in
from tests.support.people import Person
from treadle.accounts.models import User
from treadle.analytics import api
from treadle.analytics.models import Reading
from treadle.analytics.panels import Dashboard, Panel, Table
from treadle.analytics.usage import record_usage
from treadle.projects import actions
from treadle.projects.models import Project
from treadle.registration.promotions import make_member

pytestmark = pytest.mark.database

MARCH = {"first": "2021-03-01", "last": "2021-03-02", "step": "day"}


def people(*names, **fields):
    return [User.objects.create(username=name, **fields) for name in names]


@pytest.mark.parametrize(
    ("zone", "counts"),
    [
        ("UTC", [5, 1]),
        ("Asia/Kolkata", [4, 3]),  # Midnight is at 18:30 UTC,
        ("Asia/Calcutta", [4, 3]),  # under the name that Chromium gives too,
        ("Asia/Kathmandu", [2, 5]),  # and here at 18:15.
        ("America/St_Johns", [5, 1]),  # 03:30
        ("Pacific/Kiritimati", [1, 5]),  # 10:00 the day before
        ("Pacific/Pago_Pago", [6, 0]),  # 11:00
    ],
)
def test_a_day_runs_from_midnight_where_the_admin_is(zone, counts, happen, tables):
    for when in "02-28 23:59:59", "03-01 18:14:59", "03-01 18:15:00", "03-01 18:29:59", "03-01 18:30:00":
        happen(f"2021-{when}")
    happen("2021-03-01 23:59:59.999")
    happen("2021-03-02 10:00:00")
    found = tables("use", zone=zone, **MARCH)["plugins"]
    assert found == [["2021-03-01", counts[0]], ["2021-03-02", counts[1]]]


def test_the_day_that_the_clocks_go_back_has_25_hours(happen, tables):
    for when in "30 21:59", "30 22:00", "31 00:30", "31 01:30", "31 01:45", "31 22:59", "31 23:00":
        happen(f"2021-10-{when}")
    rows = tables("use", first="2021-10-31", last="2021-10-31", zone="Europe/Berlin")["plugins"]
    assert len(rows) == 25
    assert {hour[11:]: count for hour, count in rows if count} == {
        "00:00+02:00": 1,
        "02:00+02:00": 1,
        "02:00+01:00": 2,
        "23:00+01:00": 1,
    }


def test_weeks_begin_on_monday_and_months_on_the_first(happen, tables):
    for day in "02-25", "02-28", "03-01", "03-08", "03-09":
        happen(f"2021-{day} 12:00")
    asked = {"first": "2021-02-26", "last": "2021-03-08"}
    assert tables("use", step="week", **asked)["plugins"] == [["2021-02-26", 1], ["2021-03-01", 1], ["2021-03-08", 1]]
    assert tables("use", step="month", **asked)["plugins"] == [["2021-02-26", 1], ["2021-03-01", 2]]


def test_active_people_and_retention(happen, tables):
    old, ann, bob, cat = people("old", "ann", "bob", "cat")
    [pat], [guest] = people("pat", kind="player"), people("guest", kind="guest")
    days = {ann: ["03-16", "03-01", "03-01", "03-08"], bob: ["03-02", "03-21"], cat: ["03-07"], pat: ["03-09"]}
    for user, own in (days | {old: ["02-01", "03-01"], guest: ["03-01"], None: ["03-01"]}).items():
        for day in own:
            happen(f"2021-{day} 23:00", user)
    people("idle")  # Joins, and does nothing.
    User.objects.exclude(username__in=["old", "ada"]).update(joined_at="2021-03-01 00:00Z")
    found = tables("people", first="2021-03-01", last="2021-03-21", step="week")
    assert found["totals"] == [[4, 1, 1, 5]]
    assert found["active"] == [["2021-03-01", 4, 0, 1], ["2021-03-08", 1, 1, 0], ["2021-03-15", 2, 0, 0]]
    assert found["retention"] == [["2021-03-01", 3, 33.3, 66.7], ["2021-03-08", 1, 0, None]]
    # Two hours east, cat came on Monday and bob's return falls after the range.
    found = tables("people", first="2021-03-01", last="2021-03-21", zone="Africa/Cairo")
    assert found["retention"] == [["2021-03-01", 2, 50, 50], ["2021-03-08", 2, 0, None]]


def test_a_project_is_named_only_to_its_members_and_still_counts_once_deleted(project, owner, admin, happen, tables):
    own, gone = actions.create(admin.user, "Mine"), actions.create(owner.user, "Gone")
    for where, users in (project, [owner, owner, admin]), (own, [admin, admin]), (gone, [owner]):
        for person in users:
            happen("2021-03-01 12:00", person.user, project=where)
    ids = [str(each.pk)[:6] for each in (project, own, gone)]
    actions.delete(gone, owner.user)
    found = tables("use", **MARCH)
    assert found["projects"] == [
        [f"A project of olive ({ids[0]})", 3, 2],
        [f"Mine ({ids[1]})", 2, 1],
        [f"A deleted project ({ids[2]})", 1, 1],
    ]
    assert found["actions"] == [["Example: count", 6, 2]]


def test_samples_and_bots_are_left_out_but_guests_who_try_a_sample_count(owner, tables):
    sample = Project.objects.create(name="Sample", is_sample=True)
    [bot], [guest] = people("bot", kind="bot"), people("guest", kind="guest")
    for user, where in (bot, None), (bot, sample), (owner.user, sample), (None, sample):
        record_usage(user, "example", "hidden", project=where)
    record_usage(guest, "example", "tried", project=sample)
    assert tables("use", days=2)["actions"] == [["Example: tried", 1, 1]]


def test_a_visit_counts_on_its_first_day_even_after_its_guest_expires(happen, tables):
    early, joins, expires, stays = people("early", "joins", "expires", "stays", kind="guest")
    happen("2021-02-28 12:00", early)
    for user, day, plugin in [
        (early, 1, "example"),
        (joins, 2, "curation"),
        (joins, 1, "example"),
        (expires, 1, "example"),
        (expires, 1, "example"),
        (stays, 2, "example"),
    ]:
        happen(f"2021-03-0{day} 12:00", user, plugin)
    make_member(joins)
    happen("2021-03-02 13:00", joins)
    expires.delete()
    found = tables("demos", **MARCH)
    assert found["totals"] == [[3, 1, 33.3]]
    assert found["visits"] == [["2021-03-01", 2, 1, 1], ["2021-03-02", 1, 0, 1]]
    assert found["tried"] == [["Example", 4, 5, 1], ["Loom", 1, 1, 1]]


def test_tokens_and_cost_per_model_and_person(happen, tables):
    ann, bob = people("ann", "bob")
    guests = people("one", "two", kind="guest")
    for user, model, tokens in (ann, "small", 100), (ann, "paid", 20), (bob, "small", 7), (None, "small", 1):
        happen("2021-03-01 12:00", user, kind="tokens", source=Reading, model=model, tokens=tokens)
    for guest in guests:
        happen("2021-03-02 12:00", guest, kind="tokens", source=Reading, model="small", tokens=2)
    for dollars in 0.1, 0.2:
        happen("2021-03-01 12:00", ann, "models", "spend", model="paid", amount=dollars)
    found = tables("tokens", **MARCH)
    assert found["totals"] == [[132, 0.3]]
    assert found["tokens"] == [["2021-03-01", 20, 108], ["2021-03-02", 0, 4]]
    assert found["cost"] == [["2021-03-01", 0.3], ["2021-03-02", 0]]
    assert found["models"] == [["small", 112, 0], ["paid", 20, 0.3]]
    assert found["people"] == [["ann", 120, 0.3], ["bob", 7, 0], ["(guests)", 4, 0], ["(the server)", 1, 0]]
    assert tables("use", **MARCH)["actions"] == []


def test_waits_failures_cache_hits_and_memory(happen, tables):
    def read(kind, **fields):
        happen("2021-03-01 12:00", kind=kind, source=Reading, **fields)

    for seconds in range(20, 0, -1):
        read("wait", amount=seconds)
    read("first_token", amount=0.25)
    for state, kind in ("done", "a.b"), ("done", "a.b"), ("failed", "a.b"), ("cancelled", "a.b"), ("done", "c.d"):
        read(state, tool=kind)
    read("cache", tokens=100, amount=90), read("cache", tokens=300, amount=10)
    for megabytes in 500, 900, 600:
        read("memory", amount=megabytes)
    found = tables("health", **MARCH)
    assert found["wait"] == [["2021-03-01", 10, 19, 20], ["2021-03-02", None, None, 0]]
    assert found["first_token"][0] == ["2021-03-01", 0.25, 0.25, 1]
    assert found["endings"][0] == ["2021-03-01", 3, 1, 1]
    assert found["failures"] == [["a.b", 1, 4, 25]]
    assert found["cache"] == [["2021-03-01", 25, 400], ["2021-03-02", None, 0]]
    assert found["memory"][0] == ["2021-03-01", 600, 900, 3]


def test_every_panel_has_its_csv_even_on_an_empty_install(admin, tables):
    for board in api.every_dashboard():
        for panel, rows in tables(board, last="2021-03-31").items():
            text = admin.page(f"/api/v1/admin/dashboards/{board}/{panel}.csv?last=2021-03-31")
            assert len(text.splitlines()) == 1 + len(rows)
        book = admin.client.get(f"/api/v1/admin/dashboards/{board}/{panel}.xlsx?last=2021-03-31").content
        assert [len(sheet) for sheet in sheets_in(book).values()] == [1 + len(rows)]


def test_a_csv_holds_its_table_and_no_formula(admin, happen):
    happen("2021-03-01 12:00", Person("@sum").user, kind="tokens", source=Reading, tokens=5)
    text = admin.page("/api/v1/admin/dashboards/tokens/people.csv?first=2021-03-01&last=2021-03-01")
    assert text == "\ufeffPerson,Tokens,Dollars\r\n'@sum,5,0.0\r\n"


def test_a_plugin_adds_a_dashboard(happen, tables):
    happen("2021-03-02 12:00"), happen("2021-03-02 12:00", plugin="curation")
    assert tables("plugin-example", **MARCH) == {"words": [["2021-03-01", 0], ["2021-03-02", 1]]}


def test_a_broken_panel_leaves_the_others_standing(admin, monkeypatch):
    panels = [
        Panel("bad", "Bad", "", lambda scope: 1 / 0),
        Panel("good", "Good", "", lambda scope: Table(["A"], [[1]])),
    ]
    monkeypatch.setattr(api, "every_dashboard", lambda: {"mixed": Dashboard("Mixed", panels)})
    bad, good = admin.get("admin/dashboards/mixed")["panels"]
    assert "could not be counted" in bad["problem"]
    assert good["rows"] == [[1]]


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("zone=Mars/Olympus", "no time zone"),
        ("zone=../x", "no time zone"),
        ("zone=Europe", "no time zone"),
        ("first=2021-03-02&last=2021-03-01", "ends before"),
        ("last=9999-12-31", "Choose dates"),
        ("days=365&step=hour", "longer step"),
    ],
)
def test_a_range_that_cannot_be_shown_is_refused(query, problem, admin):
    assert problem in admin.get(f"admin/dashboards/use?{query}", status=400)["detail"]
