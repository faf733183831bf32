"""A capable language model as proposer, judge and writer of examples."""

import pytest

from tests.coiner.conftest import GUILT
from tests.coiner.test_api import finished
from tests.support.endpoints import said
from treadle.catalogue.spending import set_cap
from treadle.sdk.catalogue import CatalogueModel
from treadle_coiner.science.examples import best_example, read_example
from treadle_coiner.science.suggestions import read_ranking, read_suggestions

EXAMPLE = "Her shelfmorse grew with every parcel that she carried upstairs."


@pytest.fixture
def endpoint(install, service):
    remote = {"url": service.url, "protocol": "openai", "remote_name": "sage", "input_price": 1, "output_price": 1}
    return CatalogueModel.objects.create(name="sage", kind="chat", **remote)


def test_replies_are_read_however_they_are_dressed():
    reply = "Sure!\n1. **Shelf** + **remorse** = **shelfmorse** (guilt)\n- tome+homework=tomework\nno word here"
    assert read_suggestions(reply) == [("shelfmorse", "shelf", "remorse"), ("tomework", "tome", "homework")]
    assert read_ranking("1. Gamma\n2. invented\n3. alpha", ["alpha", "beta", "gamma"]) == ["gamma", "alpha", "beta"]
    assert read_example(f"Here they are:\n1. **shelfmorse:** {EXAMPLE}", "shelfmorse", GUILT) == EXAMPLE


@pytest.mark.parametrize(
    "sentence",
    [
        "There was a certain shelfmorse.",
        "Shelfmorse is the feeling that you get from a pile of novels.",
        "I have shelfmorse, the guilt of owning books you have never read.",
        "She looked at the pile by her bed, and shelfmorse made her",
        "She looked at the pile by her bed, and she sighed.",
    ],
)
def test_no_example_is_better_than_an_empty_one(sentence):
    assert best_example([sentence], "shelfmorse", GUILT) == ""


def test_only_someone_with_money_under_their_cap_is_offered_a_paid_model(owner, editor, base, endpoint):
    set_cap(owner.user, owner.user, 1)
    assert [person.get(f"{base}/models")["proposers"] for person in (owner, editor)] == [["sage"], []]
    editor.post(f"{base}/searches", {"meaning": GUILT, "proposer": "sage"}, status=400)


@pytest.mark.model
def test_a_chat_model_helps_within_its_cap_and_the_rules(owner, base, service, endpoint):
    replies = iter(["shelf + remorse = shelfmorse\nbook + remorse = bookmorse", "bookmorse, shelfmorse", EXAMPLE])
    service.answer = lambda path, body: said(next(replies), tokens=(400, 20))
    set_cap(owner.user, owner.user, 1)
    body = {"meaning": GUILT, "controls": {"count": 3, "seed": 0, "banned": ["bibli"]}}
    search = finished(owner, owner.post(f"{base}/searches", body))
    examples = {card["word"]: card["usage"] for card in search["words"]}
    assert len(examples) == 3 and examples["shelfmorse"] == EXAMPLE and "bookmorse" not in examples

    set_cap(owner.user, owner.user, 0.0015)  # The three calls cost $0.00126.
    search = finished(owner, owner.post(f"{base}/searches", body))
    assert "went on without sage" in search["notice"] and "higher cap" in search["notice"]
    assert len(search["words"]) == 3 and len(service.requests) == 3
