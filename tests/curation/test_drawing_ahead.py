from types import SimpleNamespace

import pytest

from treadle_curation import access
from treadle_curation.access import BorrowedTree
from treadle_curation.drafts import draws
from treadle_curation.models import Draw, Tree


@pytest.mark.parametrize("note", ["", "Be brief."])
def test_the_first_draw_after_a_draft_is_the_one_drawn_ahead(loom, asked, note):
    settings = {"drafts": 3, "note": note, "min_p": 0.01, "repetition_penalty": 1.1, "banned": ["a"]}
    loom.remember(note, note)
    loom.add_entry("Stars.", "night")
    drafts = loom.draw(loom.root, **settings)
    assert (len(asked.ahead), len(loom.nodes), Draw.objects.count()) == (3, 4, 1)
    for _ in range(2):
        loom.draw(drafts[1], **settings)
    assert asked.now[1] == asked.ahead[1]
    assert not set(asked.now[2].seeds) & {seed for request in asked.ahead for seed in request.seeds}


def test_a_borrowed_tree_is_not_drawn_ahead(loom, asked, monkeypatch):
    policy = SimpleNamespace(admit=lambda user, tree: BorrowedTree(True, "Round", "/"), allow_draw=lambda *draw: None)
    for module in access, draws:
        monkeypatch.setattr(module, "policy_of", lambda tree: policy)
    Tree.objects.update(keeper="round", frozen=True)
    loom.draw(loom.root)
    assert (len(asked.now), asked.ahead) == (1, [])
