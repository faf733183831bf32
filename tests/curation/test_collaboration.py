"""One person's action leaves another's work alone."""

from tests.curation.conftest import Loom


def test_undo_hides_only_what_nobody_else_has_built_on(loom, editor):
    drafts, theirs = loom.draw(loom.root), Loom(editor, loom.id)
    theirs.write(loom.write(drafts[0], " mine"), " theirs")
    theirs.post(f"nodes/{drafts[1]}/comments", text="Keep this")
    loom.write(drafts[2], " mine alone")
    assert loom.post("retractions", nodes=drafts)["kept_for"] == ["edith"]
    assert [loom.nodes[draft]["hidden"] for draft in drafts] == [False, False, True, True]


def test_undo_hides_the_whole_of_a_node_that_was_split_since(loom):
    typed = loom.write(loom.draw(loom.root)[0], " one two")
    head = loom.post("splits", node=typed, at=len(loom.text(typed)) - 4)["node"]
    assert [(node["id"], node["hidden"]) for node in loom.post("retractions", nodes=[typed])["nodes"]] == [(head, True)]


def test_a_page_that_missed_a_merge_learns_where_the_text_went(loom):
    [draft] = loom.draw(loom.root, drafts=1)
    typed = loom.write(draft, " on")
    assert loom.post(f"nodes/{typed}/merge")["merged"] == loom.person.get(loom.path)["merged"] == {str(draft): typed}


def test_a_rewritten_prompt_can_still_be_read(loom, editor):
    loom.write(loom.root, " indeed")
    editor.put(f"{loom.path}/prompt", {"text": "Dawn", "was": "It was a dark night indeed"})
    assert [each["text"] for each in editor.get(f"{loom.path}/earlier-prompts")] == ["It was a dark night indeed"]


def test_stale_forms_are_refused(loom, editor):
    node = f"{loom.path}/nodes/{loom.root}"
    for path, revision, field in [
        (loom.path, editor.get(loom.path)["title_revision"], "title"),
        (node, editor.get(node)["revision"], "chapter"),
    ]:
        loom.post("marks", nodes=[loom.root], bookmarked=True)
        loom.person.patch(path, {field: "First", "revision": revision})
        editor.patch(path, {field: "Second", "revision": revision}, status=409)
        assert editor.get(path)[field] == "First"
