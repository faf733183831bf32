"""Text that ends inside a token, on a real model."""

import json

import pytest

from tests.curation.conftest import Loom
from treadle.sdk.language import Score

MODEL = "SmolLM2-135M"


@pytest.mark.parametrize(("prompt", "begins"), [("She was extraordin", "ar"), ("The link is https:", "//")])
def test_drafts_finish_the_prompts_last_token_for_free(owner, project, smollm, prompt, begins):
    loom = Loom.create(owner, project, prompt, model=MODEL)
    drafts = loom.draw(loom.root, drafts=12, max_tokens=2)
    assert sum(loom.text(draft).startswith(prompt + begins) for draft in drafts) >= 9
    assert loom.label(drafts[0])["intervention_bits"] == 0
    whole = loom.post("draws/context", node=drafts[0])
    assert ("".join(each["text"] for each in whole["sections"]), whole["healed"]) == (loom.text(drafts[0]), "")


@pytest.mark.parametrize("prompt", ["She opened the", "She was extraordin "])
def test_a_whole_word_is_left_alone(owner, project, smollm, prompt):
    loom = Loom.create(owner, project, prompt, model=MODEL)
    assert loom.post("draws/context", node=loom.root)["healed"] == ""


def test_typed_letters_cost_their_whole_family_on_a_healed_path(owner, project, smollm, asked):
    loom = Loom.create(owner, project, "She", model=MODEL)
    loom.post("peeks", node=loom.root)
    typed = loom.write(loom.root, " was extraordin")
    ids = loom.ids(typed)
    [draft] = loom.draw(typed, drafts=1, max_tokens=3, temperature=0)
    [span] = loom.spans(draft)
    earlier = sum(smollm.score(Score(ids[:1], ids[1:-2]))[0].bits)
    cost = loom.label(draft)["intervention_bits"]
    assert cost == pytest.approx(earlier + smollm.healing(ids).bits, abs=0.05)
    assert cost < loom.label(typed)["intervention_bits"] - 1

    loom.draw(draft, drafts=1, max_tokens=1)
    assert asked.now[-1].context == ids[:-2] + span["ids"]

    # An earlier edit prices the healed token again. One of its letters makes it typed.
    edited = loom.replace(draft, 4, 7, "is")
    context, kept = smollm.ids("She is extraordin")[:-2], span["ids"]
    final = sum(smollm.score(Score(context[:1], context[1:] + kept))[0].bits)
    assert loom.label(edited)["intervention_bits"] == pytest.approx(final - sum(span["drawn"]), abs=0.1)
    assert all(
        len(each["bits"]) in (0, len(each["ids"])) for step in loom.line(edited) for each in loom.spans(step["id"])
    )
    end = len(loom.text(typed))
    retyped = loom.replace(draft, end - 1, end, "m")
    assert smollm.decode(loom.ids(retyped)) == loom.text(retyped)

    again = Loom.upload(owner, project, {"tree.json": json.loads(loom.export("treadle", draft))})
    assert again.label(again.find(loom.nodes[draft]["text"]))["total_bits"] == pytest.approx(cost)
