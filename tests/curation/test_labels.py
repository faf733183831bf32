import math

import pytest

from tests.curation.conftest import Loom
from tests.engine import reference
from tests.support.people import run_jobs
from treadle.catalogue import handles
from treadle_curation.models import Node
from treadle_curation.science import places

pytestmark = pytest.mark.database


def test_picks_and_typing_add_up_and_the_price_was_the_one_quoted(loom, tiny_weights):
    pick = loom.draw(loom.root)[1]
    quoted = loom.post("price", node=pick, text=" and then")["total_bits"]
    typed = loom.write(pick, " and then")
    last = loom.draw(typed, drafts=8, temperature=0.9)[0]
    expected = sum(reference.bits(tiny_weights, loom.ids(pick), loom.spans(typed)[0]["ids"]))
    label = loom.label(last)
    assert (label["selection_bits"], label["satisficing_bits"]) == (5, 5)
    assert label["intervention_bits"] == pytest.approx(expected, abs=0.05) == quoted
    assert label["total_bits"] == pytest.approx(5 + expected, abs=0.05)
    assert label["tokens"] == len(loom.ids(last)) - len("It was a dark night")
    assert [(step["accepted"], step["offered"]) for step in label["steps"]] == [(1, 4), (1, 1), (1, 8)]
    assert [(each["model"], each["temperature"]) for each in label["generators"]] == [("tiny", 0.9), ("tiny", 1)]


def test_a_real_model_gives_the_reference_price(owner, project):
    loom = Loom.create(owner, project, "The capital of France is ", model="SmolLM2-135M")
    loom.draw(loom.root, drafts=3, max_tokens=3)
    label = loom.label(loom.write(loom.root, "marmalade"))
    assert (label["selection_bits"], label["intervention_bits"]) == (2, pytest.approx(28.404, abs=0.1))


def test_later_draws_count_and_hiding_never_lowers_a_count(loom):
    first = loom.draw(loom.root)
    second = loom.draw(loom.root)
    loom.post("marks", nodes=second + first[2:], hidden=True)
    assert loom.label(first[0])["selection_bits"] == 3
    assert loom.label(loom.root)["prices"][str(first[0])] == 3


def test_identical_drafts_are_one_option_and_lead_to_one_place(loom):
    twins = loom.draw(loom.root, drafts=2, temperature=0)
    assert loom.label(twins[0])["selection_bits"] == 0
    pick = loom.draw(twins[0])[0]
    loom.draw(twins[1])
    assert loom.label(pick)["selection_bits"] == 3


def test_marking_or_continuing_a_sibling_satisfices(loom):
    drafts = loom.draw(loom.root)
    loom.post("marks", nodes=[drafts[1]], satisfactory=True)
    assert loom.label(drafts[0])["satisficing_bits"] == 1
    loom.write(drafts[2], "x")
    assert loom.label(drafts[0])["satisficing_bits"] == pytest.approx(math.log2(4 / 3))
    assert loom.label(drafts[0])["selection_bits"] == 2
    assert drafts[2] in loom.label(drafts[0])["continued"]
    loom.post("marks", nodes=[drafts[2]], continued=False)
    assert loom.label(drafts[0])["satisficing_bits"] == 1


def test_drawing_inside_a_draft_makes_its_rest_one_of_the_options(loom):
    pick = max(loom.draw(loom.root, max_tokens=30), key=lambda draft: len(loom.text(draft)))
    text, ids, tokens = loom.text(pick), loom.ids(pick), loom.label(pick)["tokens"]
    branch = loom.draw(pick, at=len(text) - 5, drafts=3)[0]
    assert (loom.text(pick), loom.ids(pick), loom.label(pick)["tokens"]) == (text, ids, tokens)
    assert text.startswith(loom.text(loom.nodes[branch]["parent_id"]))
    assert loom.label(branch)["selection_bits"] == loom.label(pick)["selection_bits"] == 2 + 2


def test_typing_inside_typed_text_keeps_the_old_price(loom):
    typed = loom.write(loom.draw(loom.root)[0], "one two")
    before = loom.label(typed)["total_bits"]
    other = loom.write(typed, " six", at=len(loom.text(typed)) - 4)
    assert loom.text(other).endswith("one six")
    assert loom.label(typed)["total_bits"] == pytest.approx(before)


def test_a_cut_never_falls_inside_a_character(loom):
    typed = loom.write(loom.draw(loom.root)[0], "a寿司b")
    other = loom.write(typed, "!", at=len(loom.text(typed)) - 2)
    assert [node["tokens"] for node in loom.line(other)[-2:]] == [4, 1]


def test_drawing_inside_the_prompt_charges_nothing_for_it(loom):
    whole = loom.root
    branch = loom.draw(whole, at=6)[0]
    assert loom.line(branch)[0]["text"] == "It was"
    assert (loom.label(whole)["total_bits"], loom.label(whole)["tokens"]) == (0, 0)
    assert loom.label(branch)["total_bits"] == 2


def test_showing_a_label_calls_no_model_and_a_fixed_number_of_queries(loom, monkeypatch, django_assert_max_num_queries):
    node = loom.root
    for _ in range(5):
        node = loom.draw(node, drafts=2)[0]
    monkeypatch.setattr(handles.model_process, "call", None)
    with django_assert_max_num_queries(8):
        assert loom.label(node)["selection_bits"] == 5


def test_a_path_5000_nodes_deep_is_labelled_and_deleted(loom):
    root = Node.objects.get()
    Node.objects.bulk_create(
        Node(
            id=root.pk + i,
            parent_id=root.pk + i - 1,
            tree=root.tree,
            kind="typed",
            tokens=1,
            unpaid=1,
            place=places.fingerprint(str(i)),
        )
        for i in range(1, 5001)
    )
    label = loom.label(root.pk + 5000)
    assert (label["total_bits"], label["magnification"]) == (5000, None)
    loom.person.delete(loom.path)
    run_jobs()
    assert not Node.objects.exists()
