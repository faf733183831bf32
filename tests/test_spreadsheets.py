import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest

from treadle.errors import Refused
from treadle.sdk.downloads import table_download
from treadle.shell import downloads
from treadle.spreadsheets import csv_file, unescape_cell, xlsx_file

FORMULAS = ["=1+1", "+A1", "- Hello", "@SUM(1)", " =1", "\tx", "-1+1", "'=1", "''-1"]
WHEN = datetime.fromisoformat("2020-01-02T03:04")
HARMLESS = ["-1", "+2.5", "-1e3", "-3%", "'Tis so", "a=b"]


def test_a_csvs_texts_are_inert_and_its_numbers_are_numbers():
    [row] = csv.reader(io.StringIO(csv_file([[*FORMULAS, *HARMLESS, -1]]).decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in FORMULAS), *HARMLESS, "-1"]
    assert list(map(unescape_cell, row)) == [*FORMULAS, *HARMLESS, "-1"]


@pytest.mark.parametrize("quick_rows", [10, pytest.param(0, marks=pytest.mark.slow)])
def test_a_workbooks_texts_are_simply_text(monkeypatch, quick_rows):
    monkeypatch.setattr(downloads, "QUICK_ROWS", quick_rows)
    texts = [*FORMULAS, *HARMLESS, "{=1}", "<r>&</r>", "https://example.com"]
    others = [-1, 0.5, True, None, WHEN.replace(tzinfo=UTC), 2**60, float("inf")]
    response = table_download("A/B: 'all'", texts, [others], "xlsx")
    first, second = openpyxl.load_workbook(io.BytesIO(response.content))["A B  'all"].rows
    assert [(cell.value, cell.data_type) for cell in first] == [(text, "s") for text in texts]
    assert [cell.value for cell in second[:7]] == [-1, 0.5, True, None, WHEN, str(2**60), "inf"]


def test_a_text_too_long_for_a_workbook_is_refused_rather_than_cut():
    with pytest.raises(Refused, match="Download the CSV"):
        xlsx_file({"": [["a" * 32_768]]})
