from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.competitions.contest import Desk
from tests.support.people import run_jobs
from tests.support.site import eventually
from treadle.sdk.agents import agents
from treadle_arena import sdk as arena
from treadle_arena.sdk import Game, Trial
from treadle_studies.models import Reply, Study
from treadle_studies.turing import imitators

DESIGN = {"imitator": "tiny", "judge": "tiny", "ladder": [1, 4], "interval": 4, "reply_tokens": 8, "trials": 12}


@pytest.fixture
def start(owner, project, monkeypatch):
    monkeypatch.setattr("treadle_arena.models.fresh_seed", lambda: b"fixed")
    monkeypatch.setattr("treadle_arena.games.moves.REPLY_TOKENS", 12)

    def make(paused=False, **design):
        study = Study.objects.get(pk=owner.post(f"studies/projects/{project.pk}/turing", DESIGN | design)["id"])
        if paused:
            owner.post(f"jobs/{study.tournament.job_id}/cancel")
        return study

    return make


def test_the_fooling_rate_is_given_against_the_bits_spent(start, owner, project):
    study = start()
    run_jobs()
    document = owner.get(f"studies/{study.pk}/export?to=json")
    plain, curated = document["results"]["rungs"]
    assert plain["bits_per_token"] == 0
    assert curated["bits_per_token"] == pytest.approx(0.5, abs=0.08)  # 2 bits every 4 tokens
    guesses = [row["guess"] for row in document["rows"] if (row["best_of"], row["arm"]) == (4, "imitator")]
    assert (curated["fooled"]["hits"], curated["fooled"]["trials"]) == (guesses.count("self"), len(guesses))
    assert "Fooling rate against bits" in owner.page(study.get_absolute_url())
    assert len(owner.page(f"/api/v1/studies/{study.pk}/export").splitlines()) > len(guesses)
    owner.delete(f"studies/{study.pk}/overview")
    assert agents.available(project) == []


@pytest.mark.parametrize("arm", ["self", "imitator"])
def test_a_judge_waits_for_the_curator_in_either_arm(start, owner, editor, project, arm):
    study = start(paused=True, curator="me", ladder=[4])
    pair = study.tournament.pairs.first()
    game = arena.referee(project, editor.user, pair.imitator, pair.target)
    Game.objects.filter(pk=game.pk).update(arm=arm)
    run_jobs()
    arena.say(game, editor.user, "Who are you?")

    def heard():
        return [line.kind for line in arena.view_of(Game.objects.get(pk=game.pk), editor.user).lines]

    with ThreadPoolExecutor(1) as pool:
        answering = pool.submit(run_jobs)
        desk = Desk(owner, eventually(lambda: imitators.awaited(study, owner.user)).entry_id)
        due = Reply.objects.get(entry=desk.id).created_at + timedelta(seconds=150)
        page = owner.page(f"/studies/study/{study.pk}/curate/")
        assert str(desk.id) in page and due.isoformat() in page
        editor.get(desk.path, status=404)
        desk.draw(drafts=4, length=4)
        assert (heard(), desk.state["rules"]["budget"]) == (["question"], 6), "2 bits for each 4 of the game's tokens."
        if not desk.accept(0)["ended"]:
            desk.move("finish")
        run_jobs()
        answering.result()
    assert heard() == ["question", "reply"]
    assert Game.objects.get(pk=game.pk).lines("imitator")[1].note.startswith("2.0 bits")


def test_an_absent_curator_pauses_the_study_and_loses_no_trial(start, owner, monkeypatch):
    monkeypatch.setattr(imitators, "CURATING_TIME", timedelta(0))
    study = start(curator="me", ladder=[4])
    run_jobs()
    assert "paused. The curator was away." in owner.page(f"/studies/study/{study.pk}/curate/")
    assert not Trial.objects.exclude(failure="").exists()
    assert not Reply.objects.exists()


def test_its_tournament_goes_only_with_the_study_or_the_project(start, owner, project):
    study = start(paused=True)
    assert "data of a study" in owner.delete(f"arena/tournaments/{study.tournament_id}", status=409)["detail"]
    owner.delete(f"projects/{project.pk}")
    assert not Study.objects.exists()


def judged(study, person, guess, arm="imitator"):
    """A game of one question, with the largest budget's imitator."""
    rung, target = study.rungs.last(), study.tournament.pairs.first().target
    game = arena.referee(study.project, person.user, rung.version, target)
    Game.objects.filter(pk=game.pk).update(arm=arm)
    run_jobs()
    arena.say(game, person.user, "Is it raining?")
    run_jobs()
    arena.guess(game, person.user, guess)


def test_peoples_verdicts_are_a_curve_of_their_own(start, owner, editor):
    study = start(paused=True)
    assert "Judge it against a friend" in editor.page(study.get_absolute_url())
    for guess, arm in ("self", "imitator"), ("imitator", "imitator"), ("self", "imitator"), ("self", "self"):
        judged(study, editor, guess, arm)
    document = owner.get(f"studies/{study.pk}/export?to=json")
    [rung] = document["results"]["rungs"]
    assert (rung["judge"], rung["drafts"]) == ("People, against tiny (2 turns, prompts v1)", 4)
    assert (rung["fooled"]["hits"], rung["fooled"]["trials"]) == (2, 3)
    assert [row["judge"] for row in document["rows"]] == ["people"] * 4
    assert "raining" not in str(document) + owner.page(f"/api/v1/studies/{study.pk}/export")


def test_a_curators_own_verdicts_do_not_count(start, owner, editor):
    study = start(paused=True, curator="me", ladder=[1])  # With no bits there is nothing to wait for.
    assert "Judge it against" not in owner.page(study.get_absolute_url())
    judged(study, owner, "self")
    judged(study, editor, "imitator")
    document = owner.get(f"studies/{study.pk}/export?to=json")
    assert (document["results"]["rungs"][0]["fooled"]["hits"], len(document["rows"])) == (0, 1)
