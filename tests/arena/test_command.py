import io
import json
import subprocess

import pytest
from django.core.management import call_command

from tests.arena.scripts import Script
from tests.support.server import TREADLE
from treadle.sdk.errors import Refused
from treadle_arena.science.batches import contest
from treadle_arena.science.seats import Cast


@pytest.mark.model
def test_a_real_chat_model_catches_distilgpt2_with_no_server():
    command = [*TREADLE, "arena", "distilgpt2", "SmolLM2-135M-Instruct", "--max-trials", "400", "--seed", "1", "--json"]
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (list(answer), answer["verdict"]) == (["verdict", "trials", "correct"], "refuted")
    assert answer["correct"] > 0.65 * answer["trials"] > 5


def test_a_judge_that_cannot_be_read_decides_nothing(tiny_weights):
    out, err, tiny = io.StringIO(), io.StringIO(), tiny_weights.source
    call_command("arena", tiny, tiny, judge="words", max_trials=3, json=True, stdout=out, stderr=err)
    assert json.loads(out.getvalue()) == {"verdict": "undecided", "trials": 3, "correct": 0}
    assert "failed" in err.getvalue()


def test_a_bad_option_is_named():
    with pytest.raises(Refused, match="--max-trials"):
        call_command("arena", "a", "b", max_trials=0)


@pytest.mark.parametrize(("accepts_control", "verdict"), [(0, "supported"), (1, "vacuous")])
def test_support_is_checked_against_the_control(accepts_control, verdict):
    cast = Cast(Script("Ann").player(), Script("Bob", {"Ann": 1, "BEEP": accepts_control}).player())
    standing = contest(cast, b"", 0.25, 0.05, 200)
    assert (standing.verdict, standing.provisional) == (verdict, False)
