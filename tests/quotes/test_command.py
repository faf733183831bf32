import io
import json

import pytest
from django.core.management import call_command

from tests.quotes.conftest import ROWS, as_csv
from treadle.sdk.errors import Refused


@pytest.fixture
def classify(tmp_path):
    def run(train, predict, *options):
        (tmp_path / "train.csv").write_text(train)
        (tmp_path / "new.csv").write_text(predict)
        call_command(
            "classify",
            tmp_path / "train.csv",
            "--predict",
            tmp_path / "new.csv",
            *options,
            stdout=(out := io.StringIO()),
        )
        return out.getvalue()

    return run


@pytest.mark.model
def test_it_prints_the_best_label_of_each_row_in_order(classify):
    new = [
        ("Who has seen the ship?", "Cook"),
        ("Invoices are payable within thirty days", "x"),
        ("", "x"),
        ("Stew!", "x"),
    ]
    options = "--text-column", "a", "--label-column", "b", "--json"
    printed = json.loads(classify(as_csv(ROWS, "ab"), as_csv(new, "ab"), *options))
    assert [each["text"] for each in printed] == [text for text, _ in new]
    assert [each["unfamiliar"] for each in printed[:3]] == [False, True, True]
    assert (printed[0]["label"], printed[3]["label"]) == ("Sailor", "Cook")
    assert all(each["label"] in dict(ROWS).values() and 1 / 3 <= each["confidence"] <= 1 for each in printed)


def test_a_refusal_names_the_file(classify):
    with pytest.raises(Refused, match=r"train\.csv: Every labelled row says “Cook”"):
        classify(as_csv(ROWS[:5]), "Hello")
    with pytest.raises(Refused, match=r"new\.csv: The file has no rows"):
        classify(as_csv(ROWS), "")


def test_a_doubt_stops_it_and_names_the_candidates(classify):
    rows = [(text, label, ["Glad", "Sad"][at % 2]) for at, (text, label) in enumerate(ROWS)]
    with pytest.raises(Refused, match=r"“mood” or “job”\. Name it with --label-column"):
        classify(as_csv(rows, ("text", "job", "mood")), "Hello")
