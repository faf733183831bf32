"""prices.json holds values computed with plain transformers in float32."""

import io
import json
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.support.server import TREADLE
from treadle.sdk.errors import Refused

pytestmark = pytest.mark.model

CASES = json.loads((Path(__file__).parent / "prices.json").read_text())


def price(**options):
    call_command("price", json=True, stdout=(output := io.StringIO()), **options)
    return json.loads(output.getvalue())["bits"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['model'][-4:]}:{case['typed'] or case['replacing']}")
def test_reference_prices(case):
    options = {name: value for name, value in case.items() if name != "bits"}
    assert price(**options) == pytest.approx(case["bits"], abs=0.1, rel=0.01)


def test_trailing_spaces_move_to_the_typed_text():
    assert price(before="The capital of France is ", typed="Paris ") == pytest.approx(3.414, abs=0.1)


@pytest.mark.parametrize(
    ("typed", "cause"), [("", "nothing to price"), ("a\udcffb", "surrogate"), ("x" * 200_001, "limit")], ids=len
)
def test_bad_text_is_refused(typed, cause):
    with pytest.raises(Refused, match=cause):
        price(typed=typed)


def test_it_needs_no_server_or_database_and_prints_only_json(tmp_path, monkeypatch):
    monkeypatch.setenv("TREADLE_DATA_DIR", str(tmp_path))
    arguments = [
        "price",
        "--model",
        "openai-community/gpt2",
        "--before",
        "The capital of France is",
        "--typed",
        " Paris",
    ]
    output = subprocess.run([*TREADLE, *arguments, "--json"], capture_output=True, check=True).stdout
    assert json.loads(output) == {"bits": pytest.approx(4.955, abs=0.1)}
    assert not list(tmp_path.glob("*.sqlite3"))
