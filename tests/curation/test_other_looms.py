"""Files from MiniLoom, Exoloom and mikupad, and the quirks of Loom's and Loomsidian's."""

import json

import pytest

from tests.curation import files
from tests.curation.conftest import Loom
from treadle.sdk.errors import Refused
from treadle_curation.science.formats.files import read_files


def read(data, name="tree.json", *others):
    [document] = read_files([(name, json.dumps(data).encode()), *others])
    return document


def text(document, name=None):
    return "".join(each.text for each in document.path_to(document.names[name] if name else document.current))


def miniloom():
    def node(kind, start, *diffs, children=()):
        return {"type": kind, "patch": [{"diffs": diffs, "start1": start, "start2": start}], "children": children}

    nodes = {
        "1": {"type": "root", "patch": "", "children": ["2"]},
        "2": node("user", 0, [1, "🌊 The tide"], children=["3", "4"]),
        "3": node("gen", 7, [0, "tide"], [1, " fell."]),
        "4": node("gen", 7, {"0": 0, "1": "tide"}, {"0": 1, "1": " rose high."}, children=["5"]),
        "5": node("user", 16, [0, " "], [-1, "high"], [1, "fast"], [0, "."]),
    }
    return {"loomTree": {"root": {"id": "1"}, "nodeStore": nodes}, "focus": {"id": "4"}}


def test_miniloom_patches_are_applied(owner, project):
    document = read(miniloom())
    assert (text(document), text(document, "5")) == ("🌊 The tide rose high.", "🌊 The tide rose fast.")
    loom = Loom.upload(owner, project, {"tree.json": miniloom()})
    assert loom.label(loom.find(" rose high."))["selection_bits"] == 1
    broken = miniloom()
    broken["loomTree"]["nodeStore"]["3"]["patch"][0]["start2"] = 2
    with pytest.raises(Refused, match="does not fit"):
        read(broken)


def test_exoloom_keeps_sources_and_marks():
    nodes = {
        "0": {"content": "The tide", "authorType": "USER", "parentId": None},
        "1": {"content": " rose", "authorType": "LLM", "authorName": "big-base", "parentId": 0},
        "2": {"content": " fell", "authorType": "LLM", "parentId": 0},
    }
    lens = {"bookmarks": [{"nodeId": 1}], "prunedNodes": [{"nodeId": 2}]}
    tree = {"title": "Tides", "rootNodeId": 0, "nodes": nodes}
    document = read({"loomType": "Exoloom", "schemaVersion": 1, "tree": tree, "lens": lens})
    marks = [(each.kind, each.bookmarked, each.hidden) for each in document.records]
    assert marks == [("prompt", False, False), ("sampled", True, False), ("sampled", False, True)]
    assert (document.title, document.records[1].settings["model"]) == ("Tides", "big-base")


def test_mikupad_brings_its_world_and_leaves_its_key():
    chunks = [{"type": "user", "content": "The tide"}, {"content": " ro", "prob": 0.5}, {"content": "se"}]
    session = {
        "name": "Tides",
        "prompt": [*chunks, {"type": "user", "content": " at last"}],
        "memoryTokens": {"text": "A sea tale."},
        "authorNoteTokens": {"text": "Slowly."},
        "worldInfo": {"entries": [{"displayName": "Tide", "text": "Twice a day.", "keys": ["tide"]}]},
        "endpointAPIKey": "sk-never-stored",
    }
    document = read({key: json.dumps(value) for key, value in session.items()})
    steps = [(each.kind, each.text) for each in document.path_to(document.current)]
    assert steps == [("prompt", "The tide"), ("sampled", " rose"), ("typed", " at last")]
    world = document.world
    assert (world.memory, world.authors_note, world.entries[0].keywords) == ("A sea tale.", "Slowly.", ["tide"])
    assert document.title == "Tides" and "sk-never" not in repr(document)


@pytest.mark.parametrize("responses", [b"[]", b"{}", b""])
def test_looms_stubs_are_no_drafts_and_its_responses_may_be_empty(responses):
    stub = files.node("s", "\n\n** Generating **", mutable=False)
    tree = {"root": files.node("r", "The tide", stub, files.drawn("a", " rose", 0)), "selected_node_id": "s"}
    document = read(tree, "tree.json", ("model_responses.json", responses))
    assert ([each.text for each in document.records], text(document)) == (["The tide", " rose"], "The tide")
    assert ("Stubs of drafts that never arrived, left out", 1) in document.report()


def test_loomsidians_escapes_are_undone():
    note = {"current": "r", "nodes": {"r": {"text": r"\[one] \<two> C:\three", "parentId": None}}}
    assert text(read(note)) == r"[one] <two> C:\three"


@pytest.mark.parametrize(
    ("name", "data", "named"),
    [
        ("a.story", {"storyContainerVersion": 1}, "a NovelAI story"),
        ("a.json", [{"mapping": {}}], "a ChatGPT export"),
        ("a.json", {"lorebookVersion": 5, "entries": []}, "a lorebook"),
        ("a.DOCX", "", "a Word document"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, data, named):
    with pytest.raises(Refused, match=named):
        read(data, name)
