import random
import re

import pytest

from tests.curation.conftest import Loom
from tests.engine import reference
from treadle_curation.science.reader import Reader
from treadle_curation.science.spans import Span, text_of
from treadle_curation.science.versions import Passage, Source, assemble, step_offsets

FIGURES = ["tokens", "selection_bits", "satisficing_bits", "intervention_bits", "total_bits", "most_bits"]


def figures(label):
    return pytest.approx([label[name] for name in FIGURES])


def longest(loom, node, **settings):
    return sorted(loom.draw(node, **{"max_tokens": 20, **settings}), key=lambda draft: -len(loom.text(draft)))


def test_a_substitution_keeps_the_old_version_and_costs_what_was_quoted(loom):
    last = longest(loom, longest(loom, loom.root)[0])[0]
    text, label = loom.text(last), loom.label(last)
    pieces = [loom.passage(last, 0, 22), "new", loom.passage(last, 24)]
    quoted = loom.post("edits/price", node=last, pieces=pieces)
    version = loom.post("edits", node=last, pieces=pieces)["node"]
    assert loom.text(version) == text[:22] + "new" + text[24:]
    origins = [[origin for origin, _ in step["runs"]] for step in loom.line(version)[1:]]
    assert origins == [["sampled", "typed", "sampled"], ["sampled"]]
    assert (loom.text(last), loom.label(last)["total_bits"]) == (text, label["total_bits"])
    assert loom.label(version)["selection_bits"] == 4
    assert loom.label(version)["total_bits"] == pytest.approx(4 + quoted["total_bits"])


def test_saving_an_edit_that_was_just_quoted_asks_the_model_nothing(loom, monkeypatch):
    [last] = longest(loom, loom.root, drafts=1)
    quoted, other = ([loom.passage(last, 0, 21), word, loom.passage(last, 22)] for word in ("new", "old"))
    loom.post("edits/price", node=last, pieces=other)
    price = loom.post("edits/price", node=last, pieces=quoted)["total_bits"]
    with monkeypatch.context() as modelless:
        modelless.delattr("treadle_curation.science.reader.Reader.price")
        version = loom.post("edits", node=last, pieces=quoted)["node"]
    assert (loom.text(version)[21:24], loom.label(version)["total_bits"]) == ("new", pytest.approx(price))
    assert loom.text(loom.post("edits", node=last, pieces=other)["node"])[21:24] == "old"


def test_a_new_version_keeps_the_steps_their_prices_and_their_chapters(loom):
    steps = [loom.root]
    for drafts, chapter in (4, "One"), (2, ""), (8, "Two"):
        steps.append(longest(loom, steps[-1], drafts=drafts)[0])
        loom.person.patch(f"{loom.path}/nodes/{steps[-1]}", {"chapter": chapter})
    old = loom.line(steps[-1])
    for version in loom.replace(steps[-1], 20, 20, "new"), loom.replace(steps[-1], 0, 2, "He"):
        line = loom.line(version)
        assert [(one["text"], one["chapter"]) for one in line[-2:]] == [
            (old[2]["text"], ""),
            (old[3]["text"], "Two"),
        ]
        assert [step["selection_bits"] for step in loom.label(version)["steps"][-3:]] == [2, 1, 3]
        assert re.findall("## (One|Two)", loom.export("markdown", version)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([range(10, 12), 5, range(13, 40)], [0, 14, 24]),
        ([range(10, 20), 5, range(23, 40)], [0, 10, 22]),
        ([2, range(13, 20), range(30, 40)], [0, None, 9]),
        ([range(30, 40), range(10, 30)], [10, 20, 0]),
    ],
    ids=["substituted", "first word replaced", "deleted", "moved"],
)
def test_where_steps_land_in_a_new_version(pieces, expected):
    assert list(step_offsets([range(10, 20), range(20, 30), range(30, 40)], 10, pieces)) == expected


@pytest.mark.model
def test_swapping_a_word_on_a_real_model_reprices_the_rest(owner, project, smollm):
    loom = Loom.create(owner, project, "The capital of France is", model="SmolLM2-135M")
    [draft] = loom.draw(loom.root, drafts=1, max_tokens=6, temperature=0)
    first = loom.spans(draft)[0]["texts"][0]
    start, kept = len("The capital of France is"), loom.spans(draft)[0]["ids"][1:]
    version = loom.replace(draft, start + 1, start + len(first), "marmalade")
    prompt = loom.ids(loom.root)
    final = sum(reference.bits(smollm.weights, prompt, smollm.ids(" marmalade") + kept))
    drawn = sum(reference.bits(smollm.weights, prompt + smollm.ids(first), kept))
    assert loom.label(version)["intervention_bits"] == pytest.approx(final - drawn, abs=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_edits_costs_what_transformers_says(loom, tiny_weights, tiny, seed):
    """Each character is followed by hand: its tokens, and what chance paid for them."""
    dice, paid = random.Random(seed), {}

    def characters(node):
        found, ids = [], loom.ids(node)
        texts = [text for each in loom.line(node) for span in loom.spans(each["id"]) for text in span["texts"]]
        bits, start = [0, *reference.bits(tiny_weights, ids[:1], ids[1:])], 0
        for end, text in enumerate(texts, 1):
            if text:
                paid[key := tuple(ids[:end])] = sum(bits[start:end])
                found.append((text, ids[start:end], key))
                start = end
        return found

    def offset(units, index):
        return sum(len(text) for text, _, _ in units[:index])

    first, other = longest(loom, loom.root)[:2]
    node = longest(loom, first)[0]
    units, spare, prompt = characters(node), characters(other), len("It was a dark night")
    for _ in range(4):
        a, b = sorted(dice.sample(range(prompt, len(units) + 1), 2))
        b = min(b, a + 3)
        source, pool = dice.choice([(node, units), (other, spare)])
        c = dice.randrange(prompt, len(pool) - 2)
        piece, added = dice.choice(
            [
                ("", []),
                ("ab", [(letter, tiny.ids(letter), None) for letter in "ab"]),
                (loom.passage(source, offset(pool, c), offset(pool, c + 2)), pool[c : c + 2]),
            ]
        )
        node = loom.replace(node, offset(units, a), offset(units, b), piece)
        units, seen = units[:a] + added + units[b:], set()
        for index, (text, ids, key) in enumerate(units):
            units[index] = (text, ids, None if key in seen else key)
            seen.add(key)
        ids = [token for _, own, _ in units for token in own]
        final = sum(reference.bits(tiny_weights, ids[:prompt], ids[prompt:]))
        unpaid = final - sum(paid[key] for _, _, key in units[prompt:] if key)
        assert loom.ids(node) == ids
        assert loom.label(node)["intervention_bits"] == pytest.approx(max(0, unpaid), abs=0.1)


def test_a_stitched_passage_brings_its_selection_bits_once(loom):
    mine, other = longest(loom, loom.root)[:2]
    far = longest(loom, other, drafts=8)[0]
    start = len(loom.text(other))
    once = loom.replace(mine, 21, 21, loom.passage(far, start, start + 3))
    twice = loom.replace(once, 20, 20, loom.passage(far, start + 3))
    assert [loom.label(each)["selection_bits"] for each in (mine, once, twice)] == [2, 2 + 3, 2 + 3]
    loom.draw(other, drafts=8)
    assert loom.label(twice)["selection_bits"] == 2 + 4


def test_deleting_a_whole_draft_refunds_nothing(loom):
    first = longest(loom, loom.root)[0]
    last = longest(loom, first)[0]
    shorter = loom.replace(last, len(loom.text(first)), len(loom.text(last)))
    assert (loom.text(shorter), loom.label(shorter)["total_bits"]) == (loom.text(first), 4)


def test_editing_the_frozen_prompt_is_charged_and_copying_from_it_is_typing(loom, tiny_weights):
    draft = longest(loom, loom.root)[0]
    text, total = loom.text(draft), loom.label(draft)["total_bits"]
    version = loom.replace(draft, 0, 2, "He")
    assert (loom.text(version), loom.text(draft), loom.label(draft)["total_bits"]) == ("He" + text[2:], text, total)
    ids, old = loom.ids(version), loom.ids(draft)
    final = reference.bits(tiny_weights, [0], ids)
    expected = sum(final[:2] + final[19:]) - sum(reference.bits(tiny_weights, old[:19], old[19:]))
    assert loom.label(version)["intervention_bits"] == pytest.approx(expected, abs=0.1)
    copied = loom.replace(draft, len(text), len(text), loom.passage(draft, 9, 13))
    assert loom.nodes[copied]["runs"] == [["typed", 4]]


@pytest.mark.parametrize("seed", range(2))
def test_split_then_merge_changes_nothing(loom, seed):
    dice = random.Random(seed)
    first, other = longest(loom, loom.root)[:2]
    typed = loom.write(first, " and so on")
    last = loom.replace(longest(loom, typed)[0], len(loom.text(typed)) + 1, len(loom.text(typed)) + 2, "edit")
    before, count, text = loom.label(last), len(loom.nodes), loom.text(last)
    rests = []
    for at in dice.sample(range(1, len(text)), 5):
        rests += [node["id"] for node in loom.post("splits", node=last, at=at)["nodes"][1:]]
        assert figures(before) == [loom.label(last)[name] for name in FIGURES]
    for rest in reversed(rests):
        loom.post(f"nodes/{rest}/merge")
    assert (len(loom.nodes), loom.text(last), loom.label(other)["total_bits"]) == (count, text, 2)
    assert figures(before) == [loom.label(last)[name] for name in FIGURES]


def test_merging_unlike_nodes_keeps_the_label_and_never_erases_a_choice(loom):
    first, other = longest(loom, loom.root)[:2]
    typed = loom.write(first, " and")
    before = loom.label(typed)
    loom.post(f"nodes/{typed}/merge")
    assert figures(before) == [loom.label(typed)[name] for name in FIGURES]
    assert (first in loom.nodes, loom.label(other)["total_bits"]) == (False, 2)
    assert "Other options" in loom.post(f"nodes/{other}/merge", status=409)["detail"]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([(0, 5), "dog", (8, 12)], [("sampled", " the"), ("typed", " dog"), ("sampled", " sat")]),
        ([(0, 5), (9, 12)], [("sampled", " the"), ("sampled", " sat")]),
        ([(0, 5), "big ", (5, 12)], [("sampled", " the"), ("typed", " big"), ("sampled", " cat sat")]),
        ([(0, 6), "o", (7, 12)], [("sampled", " the"), ("typed", " cot"), ("sampled", " sat")]),
        ([(0, 8), (4, 12)], [("sampled", " the cat"), ("typed", " cat"), ("sampled", " sat")]),
    ],
)
def test_only_the_tokens_that_an_edit_breaks_become_typed(pieces, expected):
    source = Source([Span("sampled", "m", [1, 2, 3], [" the", " cat", " sat"], [1, 1, 1], [1, 1, 1])])
    pieces = [each if isinstance(each, str) else Passage(source, *each) for each in pieces]
    version = assemble([], pieces, lambda text: Span("typed", "m", [9], [text]))
    assert [(span.origin, span.text) for span in version.spans] == expected


def test_bad_edits_are_named_and_change_nothing(loom, owner, project):
    draft = longest(loom, loom.root)[0]
    foreign, before = Loom.create(owner, project, "Elsewhere"), loom.nodes
    for pieces, status, cause in [
        ([loom.passage(draft, 0)], 400, "Nothing has changed"),
        ([loom.passage(draft, 0, 999)], 400, "within the"),
        ([loom.passage(draft, 5, 3)], 400, "start before its end"),
        (["x" * 20_001], 400, "limit is 20,000"),
        ([foreign.passage(foreign.root, 0)], 404, "no such thing"),
    ]:
        assert cause in loom.post("edits", status=status, node=draft, pieces=pieces)["detail"]
    assert loom.nodes == before


@pytest.mark.parametrize(("steps", "step"), [(210, " on"), (1, " on" * 400)], ids=["many steps", "one long step"])
def test_an_edit_reads_and_stores_only_the_text_after_it(owner, project, monkeypatch, steps, step):
    story = '{"text": "Go", "children": [' + f'{{"text": "{step}", "meta": {{"source": "AI"}}, "children": [' * steps
    loom = Loom.upload(owner, project, {"long.json": (story + "]}" * (steps + 1)).encode()})
    version = loom.replace(max(loom.nodes), 3, 4, "i")
    text, before, read, price = loom.text(version), loom.label(version)["total_bits"], [], Reader.price
    assert len(loom.line(version)) == steps + 1
    monkeypatch.setattr(Reader, "price", lambda *call: read.append(text_of(call[2])) or price(*call))
    pieces = [loom.passage(version, 0, len(text) - 1), "x"]
    quoted = loom.post("edits/price", node=version, pieces=pieces)["total_bits"]
    last = loom.post("edits", node=version, pieces=pieces)["node"]
    assert (loom.text(last), loom.text(version)) == (text[:-1] + "x", text)
    assert read == [loom.nodes[last]["text"]] and len(read[0]) <= 3
    assert [loom.label(each)["total_bits"] for each in (version, last)] == pytest.approx([before, before + quoted])
