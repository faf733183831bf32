"""Changing a classifier's quotes. Nothing here needs it to be trained."""

from urllib.parse import quote

import pytest

from tests.quotes.conftest import as_csv, upload
from tests.quotes.files import sheets_in

pytestmark = pytest.mark.database

FIRST = [("- Crème brûlée?", "Ada"), ("=1+1", "-1"), ("Straße (a.b)", "Bo")]


@pytest.fixture
def path(owner, project):
    return f"quotes/classifiers/{upload(owner, f'quotes/projects/{project.pk}/classifiers', as_csv(FIRST))['id']}"


def rows(person, path, query=""):
    return [(each["text"], each["label"]) for each in person.get(f"{path}/quotes?{query}")["quotes"]]


def test_quotes_already_there_are_reported_updated_and_restored(path, owner, editor, viewer):
    more = as_csv([FIRST[0], (FIRST[1][0], "Bo"), (FIRST[2][0], "Ada"), ("New", "Bo")])
    preview = upload(editor, f"{path}/preview", more)
    assert (preview["rows"], preview["already"], preview["differing"]) == (4, 3, 2)
    kept = upload(owner, f"{path}/quotes", more)
    assert (kept["added"], kept["already"], rows(owner, path)) == (1, 3, [*FIRST, ("New", "Bo")])
    assert [each["undoable"] for each in editor.get(f"{path}/uploads")] == [False]
    for person in editor, viewer:
        person.delete(f"{path}/uploads/{kept['upload']}", status=403)
    owner.delete(f"{path}/uploads/{kept['upload']}")
    assert rows(owner, path) == FIRST

    updated = upload(editor, f"{path}/quotes", more, existing="update")
    assert [label for _, label in rows(owner, path)] == ["Ada", "Bo", "Ada", "Bo"]
    owner.post(f"{path}/labels/rename", {"label": "Bo", "to": "Boris"})
    owner.put(f"{path}/labels", {"quotes": [owner.get(f"{path}/quotes")["quotes"][1]["id"]], "label": "Mine"})
    editor.delete(f"{path}/uploads/{updated['upload']}")
    assert [label for _, label in rows(owner, path)] == ["Ada", "Mine", "Boris"]
    assert upload(editor, f"{path}/quotes", more, existing="add")["added"] == 4


@pytest.mark.parametrize("to", ["csv", "xlsx"])
def test_importing_an_export_changes_nothing(path, owner, to):
    content = owner.client.get(f"/api/v1/{path}/export?to={to}").content
    added = upload(owner, f"{path}/quotes", content, existing="update")
    assert added == {"added": 0, "already": 3, "relabelled": 0, "upload": None}
    if to == "xlsx":
        assert sheets_in(content) == {"crew": [["text", "label"], *map(list, FIRST)]}


def test_one_quote_is_deleted(path, owner, editor):
    first, second, last = (f"{path}/quotes/{each['id']}" for each in owner.get(f"{path}/quotes")["quotes"])
    editor.delete(first, status=403)
    owner.delete(first)
    owner.delete(first, status=404)
    owner.delete(second)
    owner.delete(last, status=409)
    assert rows(owner, path) == FIRST[2:]


@pytest.mark.parametrize("search, found", [("CRÈME", 0), ("cre\u0300me BRÛLÉE?", 0), ("STRAßE (A.B)", 2), ("=1+", 1)])
def test_search_ignores_case_in_any_alphabet(path, viewer, search, found):
    assert rows(viewer, path, f"search={quote(search)}") == [FIRST[found]]


def test_stale_forms_overwrite_nothing(path, owner, editor):
    opened = editor.get(path)
    owner.patch(path, {"title": "Mine", "revision": opened["title_revision"]})
    editor.patch(path, {"title": "Theirs", "revision": opened["title_revision"]}, status=409)
    owner.put(f"{path}/method", opened["method"] | {"layer": 1})
    editor.put(f"{path}/method", opened["method"], status=409)
    assert (editor.get(path)["title"], editor.get(path)["method"]["layer"]) == ("Mine", 1)


def test_several_files_make_one_classifier_and_a_doubt_stops_it(owner, project):
    path = f"quotes/projects/{project.pk}/classifiers"
    made = upload(owner, path, [as_csv(FIRST[:1]), as_csv(FIRST[1:])])
    assert rows(owner, f"quotes/classifiers/{made['id']}") == FIRST
    dated = as_csv((f"Line {at}", f"2020-01-0{at % 2 + 1}") for at in range(9))
    assert "dates" in upload(owner, path, dated, status=400)["detail"]
