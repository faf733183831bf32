import math
from statistics import fmean

import pytest
from django.utils.html import escape

from tests.competitions.contest import Contest
from tests.studies.lab import MODELS, likelihood
from tests.support.people import run_jobs
from treadle.sdk.language import Piece
from treadle_competitions.science.dice import Dice
from treadle_competitions.science.rules import Line, Rules
from treadle_studies.science.bots import Strategy, choose, curate

BOT = {"ladder": [1, 8], "interval": 4, "repeats": 3}


def test_a_bot_takes_the_best_draft_and_its_ties():
    drafts = [[Piece(index, text)] for index, text in enumerate(["a", "bbb", "cc", "ddd"])]
    assert choose(Line(), drafts, lambda so_far, texts: list(map(len, texts))).drafts == (1, 3)


def test_a_bot_keeps_to_its_budget_and_then_lets_the_model_finish(tiny):
    def score_drafts(so_far, texts):
        return list(range(len(texts)))

    line = curate(tiny, "Once", Rules(5.6, 40, 40), Dice("seed", "bot"), Strategy(4, 4), score_drafts)
    assert [step.price for step in line.steps] == pytest.approx([2, 2, math.log2(3), 0])
    assert (len(line.pieces), line.steps[-1].kind) == (40, "finish")


def test_an_automatic_study_gives_curves_and_data_and_can_be_rerun(lab_with, owner):
    lab = lab_with(judged_by="scorer", scorer=likelihood(), threshold=-9, bots=[BOT])
    [series], rows = lab.results["series"], lab.table
    assert [point["model"] for point in series["points"]] == MODELS
    assert series["points"][0]["parameters"] < series["points"][1]["parameters"]
    assert "Too few models" in series["law"]["caveat"]
    assert len(rows) == 12
    for row in rows:
        assert (float(row["bits"]) == 0) == (row["best_of"] == "1")
        assert (row["outcome"], row["bound"]) == (
            ("met", "at most") if float(row["score"]) >= -9 else ("fell short", "more than")
        )
    plain, curated = (fmean(float(row["score"]) for row in rows if row["best_of"] == n) for n in "18")
    assert curated > plain
    page = owner.page(lab.url)
    assert "quality against bits" in page
    shown = [row["position"] for row in lab.document["rows"] if f"</span>{escape(row['text'])}</p>" in page]
    assert shown == [1, 2, 7, 8], "The first piece for each model and n."
    again = lab_with(**lab.document["design"]).document["rows"]
    # A score's last digits depend on what else was in its batch.
    assert again == [row | {"score": pytest.approx(row["score"], abs=1e-4)} for row in lab.document["rows"]]


def test_a_cancelled_study_resumes(lab_with, owner):
    lab = lab_with(jobs=False, scorer=likelihood(), bots=[BOT | {"repeats": 1}])
    owner.post(f"jobs/{owner.get(f'{lab.path}/overview')['job']}/cancel")
    run_jobs()
    assert "paused" in owner.page(lab.url)
    owner.post(f"{lab.path}/resume")
    run_jobs()
    assert len(lab.table) == 4


def test_designs_that_cannot_run_are_refused(lab_with, owner, viewer, project):
    path = f"studies/projects/{project.pk}/studies"
    assert "no language model called" in str(owner.post(path, {"models": ["nope"]}, status=400))
    assert "no ready-made task" in str(owner.post(path, {"tasks": ["nope"]}, status=422))
    viewer.post(path, {}, status=403)
    assert "needs raters, or a scorer" in str(owner.post(f"{lab_with().path}/bots", {}, status=400))


def test_a_bot_plays_a_competition_under_its_rules(owner, project, monkeypatch):
    monkeypatch.setattr("treadle_studies.competition_bots.entrants.POLL_SECONDS", 0)
    contest = Contest(owner, project, budget=5, decided_by="scorer", scorer=likelihood())
    owner.post(f"studies/competitions/{contest.id}/bots", {"scorer": likelihood(), "drafts": 4, "interval": 10})
    assert "Enter Cup" in owner.page(f"/studies/{project.pk}/enter/")
    contest.end("registration")
    contest.end("writing")
    contest.end("judging")
    assert contest.rows()["Bot 1: best of 4 every 10"]["bits"] == pytest.approx(5)
