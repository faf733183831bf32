from tests.analytics.conftest import tables  # noqa: F401
from tests.demos.conftest import id_in, start, unprepared  # noqa: F401
from tests.studies.lab import MODELS, Lab, likelihood
from tests.support.people import Person, run_jobs
from treadle.demos import guests
from treadle.demos.models import Sandbox
from treadle_studies.models import Study


def test_a_visitor_watches_a_bot_and_then_curates(install, unprepared):  # noqa: F811
    url = start(guest := Person(), "studies", "It was <late> and")
    run_jobs()
    lab = Lab(guest, id_in(url))
    assert [row["best_of"] for row in lab.document["rows"]] == [1, 2, 4, 8] * 3
    assert "quality against bits" in guest.page(url)
    assert start(guest, "studies") == url, "The tab leads back to the same study."
    guest.post(f"{lab.path}/seats", {})
    assert lab.piece(guest, "hand in")["written"][0]["bits"] == 2
    assert "tiny, by people" in guest.page(url)
    for refused in ("publication", "links", "bots"):
        guest.post(f"{lab.path}/{refused}", {}, status=403)
    Sandbox.objects.update(used_at="2001-01-01T00:00Z")
    guests.expire()
    assert not Study.objects.exists()


def test_the_dashboard_counts_studies_pieces_and_ratings(lab_with, tables):  # noqa: F811
    bot = {"ladder": [1], "repeats": 3}
    lab = lab_with(models=MODELS[:1], judged_by="raters", scorer=likelihood(), bots=[bot])
    lab.piece(lab.admit("ann"), "hand in")
    lab.piece(lab.admit("bob"), "give up", drafts=2)
    lab.piece(lab.admit("cy"), "give up")
    rater = lab.admit("ra", "rater")
    rater.post(f"{lab.path}/ratings", {"attempt": rater.get(f"{lab.path}/work")["attempt"], "meets": True})
    found = tables("plugin-studies", step="month")
    assert (found["started"][-1][1:], found["work"][-1][1:]) == ([1, 0], [3, 3, 1])
    assert found["endings"] == [["Gave up", 2, 1.5], ["Sent to raters", 1, 2]]
