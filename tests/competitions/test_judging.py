import csv
import io
from urllib.parse import quote

import pytest
from django.utils import timezone

from tests.support.people import run_jobs
from treadle.sdk.catalogue import find_model
from treadle_competitions.host.scorers import Likelihood, offered

NAMES = ["ann", "bob", "cy"]


def written(contest, texts=("A", "B", "C"), players=None):
    """Ann's entry begins with the first text, and so on. Writing is closed."""
    players = players or [contest.admit(name) for name in NAMES]
    contest.end("registration")
    for player, text in zip(players, texts, strict=True):
        contest.desk(player).write(text)
    contest.end("writing")
    return players


def alphabetical(left, right):
    return {"verdict": "left" if left < right else "right"}


def backwards(left, right):
    return alphabetical(right, left)


def places(contest):
    return [(row["team"], row["rank"]) for row in contest.board()["rows"]]


def test_pairs_decide_and_voided_votes_stop_counting(contest):
    written(contest)
    jo, *crooks = (contest.admit(name, "judge") for name in ("jo", "kim", "lee"))
    assert contest.board()["judging"] == {"done": 0, "remaining": 9}
    assert jo.post(f"{contest.round}/ballots") == jo.post(f"{contest.round}/ballots")
    assert len({frozenset(pair) for pair in contest.judge(jo, alphabetical)}) == 3
    assert contest.board()["judging"] == {"done": 3, "remaining": 6}
    for crook in crooks:
        contest.judge(crook, backwards)
    assert places(contest) == [("Cy", 1), ("Bob", 2), ("Ann", 3)]
    before = timezone.now().isoformat()
    for vote in {vote["judge"]: vote for vote in contest.organiser.get(f"{contest.round}/votes")[3:]}.values():
        contest.organiser.post(f"{contest.round}/ballots/{vote['ballot']}/void", {"reason": "Bribed", "scope": "judge"})
    contest.end("judging")
    assert contest.board()["judging"] == {"done": 3, "remaining": 0}
    assert places(contest) == [("Ann", 1), ("Bob", 2), ("Cy", 3)]
    assert contest.rows(query=f"?at={quote(before)}")["Cy"]["rank"] == 1
    assert [vote["void_reason"] for vote in contest.organiser.get(f"{contest.round}/votes")] == [""] * 3 + [
        "Bribed"
    ] * 6
    assert "Bribed" in contest.organiser.page(f"/{contest.round}/votes/")
    jo.post(f"{contest.round}/ballots", status=409)


def test_a_ballot_is_its_judges_and_is_cast_once(contest):
    ann, *_ = written(contest)
    jo, kim = contest.admit("jo", "judge"), contest.admit("kim", "judge")
    ann.post(f"{contest.round}/ballots", status=403)
    path = f"{contest.round}/ballots/{jo.post(f'{contest.round}/ballots')['id']}"
    kim.post(path, {"verdict": "left"}, status=404)
    jo.post(path, {}, status=400)
    jo.post(path, {"verdict": "tie"})
    jo.post(path, {"verdict": "left"}, status=409)


def test_a_judge_takes_back_a_vote_and_gets_that_ballot_again(contest):
    written(contest)
    jo, ballots = contest.admit("jo", "judge"), f"{contest.round}/ballots"
    first = jo.post(ballots)
    jo.post(f"{ballots}/{first['id']}", {"verdict": "left"})
    second = jo.post(ballots)
    contest.admit("kim", "judge").delete(f"{ballots}/{first['id']}", status=404)
    jo.delete(f"{ballots}/{second['previous']}")
    assert (jo.post(ballots), contest.organiser.get(f"{contest.round}/votes")) == (first, [])
    jo.post(f"{ballots}/{first['id']}", {"verdict": "right"})
    assert jo.post(ballots) == second
    contest.end("judging")
    jo.delete(f"{ballots}/{first['id']}", status=409)


def test_a_team_that_never_moved_is_not_judged_and_the_last_one_standing_wins(contest):
    ann, bob, _ = (contest.admit(name) for name in NAMES)
    contest.end("registration")
    contest.desk(ann).write("A")
    contest.desk(bob).write("B")
    contest.end("writing")
    assert len(contest.judge(contest.admit("jo", "judge"), alphabetical)) == 1
    contest.organiser.put(f"{contest.team('Ann')}/disqualification", {"reason": "Peeked"})
    contest.end("judging")
    assert places(contest) == [("Bob", 1), ("Cy", None), ("Ann", None)]


def test_a_disqualification_changes_published_results_only_if_asked_to(contest_with):
    contest = contest_with(template="golf", phrase="oxen")
    *_, cy = written(contest, [" oxen", " my oxen", " very big oxen"])
    contest.end("judging")
    published, path = places(contest), f"{contest.team('Ann')}/disqualification"
    contest.organiser.put(path, {"reason": "Peeked"})
    assert places(contest) == published
    contest.organiser.put(path, {"reason": "Peeked", "published": True})
    assert places(contest) == [("Bob", 1), ("Cy", 2), ("Ann", None)]
    assert "The published results have changed" in cy.page(contest.url)
    contest.organiser.delete(f"{path}?published=true")
    assert places(contest) == published


def test_players_never_judge_their_own_and_nobody_judges_the_disqualified(contest_with):
    contest = contest_with(players_judge=True, reference=True)
    ann, _, cy = written(contest)
    contest.organiser.put(f"{contest.team('Cy')}/disqualification", {"reason": "Late"})
    cy.post(f"{contest.round}/ballots", status=403)
    [seen] = contest.judge(ann, lambda left, right: {"verdict": "right" if left[0] == "B" else "left"})
    contest.end("judging")
    rows = contest.rows()
    assert set(seen) == {rows["Bob"]["text"], rows["The model alone"]["text"]}
    assert (rows["The model alone"]["bits"], rows["The model alone"]["rank"], rows["Bob"]["rank"]) == (0, None, 1)


def test_a_rubric_decides_and_the_audience_is_shown_beside_it(contest_with, outsider):
    contest = contest_with(decided_by="rubric", rubric="Voice\nPlot", audience_vote=True, public=True)
    written(contest)
    jo, kim = contest.admit("jo", "judge"), contest.admit("kim", "judge")
    assert "Voice" in jo.page(f"/{contest.round}/judge/")
    contest.judge(jo, lambda text: {"marks": [5, "CBA".index(text[0]) + 1]})
    contest.judge(kim, lambda text: {"mark_1": "2", "mark_2": "2"})
    contest.judge(outsider, backwards)
    contest.end("judging")
    rows = contest.rows()
    assert [(team, row["score"]["value"]) for team, row in rows.items()] == [("Ann", 3), ("Bob", 2.75), ("Cy", 2.5)]
    assert (rows["Ann"]["score"]["low"], rows["Ann"]["score"]["high"]) == (1, 5)
    assert rows["Cy"]["audience_score"]["value"] > rows["Ann"]["audience_score"]["value"]


def test_phrase_golf_goes_to_the_fewest_bits_and_the_board_can_be_frozen(contest_with, stranger):
    contest = contest_with(template="golf", phrase="oxen", public=True)
    ann, bob, _ = (contest.admit(name) for name in NAMES)
    contest.end("registration")
    contest.desk(ann).write(" big oxen")
    contest.organiser.put(f"{contest.round}/freeze")
    assert contest.desk(bob).write(" Oxenford")["steps"][0]["text"] == " Oxen"
    assert places(contest) == [("Bob", 1), ("Ann", 2), ("Cy", None)]
    for query in "", "?at=2100-01-01T00:00Z":
        assert (contest.rows(stranger, query)["Ann"]["rank"], contest.rows(stranger, query)["Bob"]["bits"]) == (1, 0)
    contest.end("writing")
    contest.end("judging")
    assert contest.rows(stranger)["Bob"]["rank"] == 1


def test_threshold_golf_is_at_a_fixed_length_and_waits_for_its_scorer(contest_with, monkeypatch):
    def broken(*arguments):
        raise RuntimeError

    scorer = f"competitions.likelihood:{find_model().pk}"
    contest = contest_with(decided_by="threshold", scorer=scorer, threshold=1.5, length=4)
    monkeypatch.setattr(Likelihood, "score", broken)
    written(contest, ["A", "BBBBBBBB", "CC"])
    assert "automatic judge" in contest.end("judging", status=409)["detail"]
    monkeypatch.setattr(Likelihood, "score", lambda self, texts, *_: ["ABC".index(text[0]) + 1 for text in texts])
    contest.organiser.post(f"{contest.round}/scoring")
    run_jobs()
    contest.end("judging")
    assert places(contest) == [("Cy", 1), ("Bob", 2), ("Ann", None)]
    assert contest.rows()["Bob"]["text"] == "BBBB"


def test_rounds_add_up_and_the_csv_is_the_board(contest_with):
    contest = contest_with(template="golf", phrase="oxen")
    players = written(
        contest, [" oxen", " my oxen", " very big oxen"], [contest.admit(n) for n in ("ann", "bob", "-cy")]
    )
    contest.end("judging")
    table = csv.DictReader(io.StringIO(players[0].page(f"/api/v1/{contest.round}/standings.csv")[1:]))
    assert [(row["rank"], row["team"], float(row["bits"])) for row in table] == [
        (str(row["rank"]), team.replace("-", "'-"), row["bits"]) for team, row in contest.rows().items()
    ]
    contest.use(
        contest.organiser.post(
            f"{contest.path}/rounds",
            {"template": "golf", "phrase": "oxen", "hard_cap": 20, "length": 20, "budget": 200},
        )
    )
    written(contest, ["no", " oxen", " my oxen"], players)
    contest.end("judging")
    totals = players[0].get(f"{contest.path}/championship")
    assert [(each["team"], each["total"]) for each in totals] == [("Bob", 5), ("Ann", 3), ("-Cy", 3)]
    assert "<b>Bob</b> wins the" in (page := players[0].page(contest.url))
    assert all(f">{each['bits']:.2f}</td>" in page for each in totals)
    contest.organiser.post(f"{contest.path}/rounds", {})
    assert "wins the" not in players[0].page(contest.url)


@pytest.mark.parametrize(
    ("title", "texts"),
    [
        ("Likelihood under SmolLM2-135M", [" sat on the mat.", " mat the on sat."]),
        ("Similarity to a target text, by all-MiniLM-L6-v2", ["A kitten naps on a rug.", "Interest rates rose."]),
    ],
)
@pytest.mark.model
def test_the_scorers_prefer_what_they_should(project, title, texts):
    [scorer] = [each for each in offered.find(project) if each.title == title]
    better, worse = scorer.score(texts, prompt="The cat", target="The cat sleeps on the carpet.")
    assert better > worse + 0.2
