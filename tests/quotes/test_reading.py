import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.quotes.conftest import as_csv
from treadle.sdk.errors import Refused
from treadle_quotes.readers import tables
from treadle_quotes.readers.intake import Choices, preview, take_in, texts_in

QUOTES = [
    ("[Aside] I am not what I am; no, I’m not.", "Iago"),
    ('She said "café", and left', "Émilia"),
    ("Put out the light,\nand then put out the light", "Othello"),
    ("NA", "Iago"),
    ("Keep up your bright swords — for the dew will rust them", "Othello"),
]
RECORDS = [{"id": at, "Quote": text, "Speaker": label} for at, (text, label) in enumerate(QUOTES)]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(content, **choices):
    intake = take_in(content.encode() if isinstance(content, str) else content, Choices(**choices))
    return list(zip(intake.texts, intake.labels, strict=True))


SAVED = {
    "semicolons": as_csv(QUOTES, delimiter=";"),
    "tabs": as_csv(QUOTES, delimiter="\t"),
    "bom": as_csv(QUOTES).encode("utf-8-sig"),
    "utf-16": as_csv(QUOTES, delimiter="\t").encode("utf-16"),
    "windows": as_csv(QUOTES).encode("cp1252"),
    "title": "My quotes\nSaved on Monday, by me\n\n" + as_csv(QUOTES) + ",\n\n",
    "excel's hint": "sep=;\n" + as_csv(QUOTES, delimiter=";"),
    "no header": as_csv(QUOTES, None),
    "unknown header": as_csv(QUOTES, ("Zitat", "Figur")),
    "a form's questions": as_csv(QUOTES, ("What is the quote?", "Who said it?")),
    "numbered, with notes": workbook(
        [["My collection"], [], ["#", "Said by?", "Words, in full", "Notes"]]
        + [[at, label, text, {0: "nice", 3: "odd"}.get(at)] for at, (text, label) in enumerate(QUOTES)]
    ),
    "label first": as_csv([row[::-1] for row in QUOTES], (" LABEL ", "Text")),
    "json": json.dumps(RECORDS, indent=2),
    "wrapped json": json.dumps({"name": "x", "data": RECORDS}),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json from a chat": f"```json\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "csv from a chat": f"```\r\n{as_csv(QUOTES)}```",
    "commented json": f"// Exported on Monday\n\n# by me\n{json.dumps(RECORDS)}",
    "json pairs": json.dumps(QUOTES),
    "workbook": workbook([["Read me"]], [["Quotes"], [], ["text", "label"], *QUOTES]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_quotes(way):
    assert read(SAVED[way]) == QUOTES


@given(st.lists(st.text("ab ,;\"'\n\t|é", max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv(texts, separator):
    rows = [(f"x{text}y", f"label {at % 2}") for at, text in enumerate(texts)]
    assert read(as_csv(rows, delimiter=separator)) == rows


def test_a_first_quote_that_asks_who_is_no_header():
    for first in "Who?", "Who goes there?":
        rows = [(first, "Bernardo"), *QUOTES]
        assert read(as_csv(rows, None)) == rows


def test_a_play_is_read_by_its_speakers_not_its_acts():
    rows = [("Act I", f"Scene {at % 2}", "ABC"[at % 3], f"Some words of line {at}", at) for at in range(30)]
    found = preview(as_csv(rows, ("act", "scene", "character", "dialogue", "line_number")).encode(), Choices())
    assert (found.text_column, found.label_column) == ("dialogue", "character")


def test_everything_odd_is_reported():
    content = b"Title\ntext,label\nOne,Iago\none ,Cassio\n\n,Iago\nTwo,IAGO\nThree,Iago\nFour,\nExit,[stage]\n"
    intake = take_in(content, Choices(leave_out=["[stage]"]))
    counts = {"title": 1, "empty": 1, "textless": 1, "unticked": 1, "spelling": 1, "duplicate": 1, "conflict": 2}
    assert {note.kind: note.count for note in intake.preview.notes} == counts | {"rare": 4, "unlabelled": 1}
    assert intake.labels == ["Iago", "Cassio", "Iago", "Iago", ""]
    assert "IAGO" in take_in(content, Choices(merge=False)).labels
    assert take_in(content, Choices(), known=["iago"]).labels[0] == "iago"


def test_numbers_in_a_workbook_are_labels_as_typed():
    assert read(workbook([["text", "label"], ["Good", 1], ["Bad", 0]])) == [("Good", "1"), ("Bad", "0")]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_plain_lines_keep_their_commas(header):
    lines = [
        "Come, come, and sit you down",
        "Who is there?",
        "O, fie",
        "Good night",
        "Nay; answer me",
        '"Go," she said',
    ]
    assert texts_in((header + "\n".join(lines)).encode(), None)[1] == lines


def test_a_file_to_classify_never_takes_its_label_for_the_text():
    assert texts_in(b"label,words\nA very long label indeed,Hi\nA very long label indeed,Yo\n", None)[1] == ["Hi", "Yo"]


REFUSED = {
    "no rows": b"",
    "header and no rows": b"text,label\n",
    "not a table": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4,
    "not a workbook": b"PK\x03\x04 and no more",
    "not valid JSON": b'[{"text": "a", ',
    "one list of rows": b'{"train": [{"text": "a"}], "test": [{"text": "b"}]}',
    "Line 2 opens a quotation mark": b'text,label\n"Hello,A\nThere,B\nAgain,A\n',
    "Row 3 has more cells": b"text,label\nOne,A\nWell, well,B\nTwo,A\n",
    "No column holds any words": b"1,2\n3,4\n",
    "limit is 1,000": as_csv((f"text {at}", f"label {at}") for at in range(1001)).encode(),
    "limit of 100,000 rows": b"text,label\n" + b"a,b\n" * 100_001,
    "row 2 is over the limit": b"text,label\n" + b"a" * 200_001 + b",b\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Refused, match=cause):
        read(REFUSED[cause])


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(tables, "MOST_UNPACKED", 2**20)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2**20 + 1))
    with pytest.raises(Refused, match="Unpacked"):
        read(file.getvalue())
