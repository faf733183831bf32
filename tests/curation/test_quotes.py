"""Every quote equals what the label then gains."""

import math
import random

import pytest

from tests.curation.conftest import Loom
from treadle_curation.models import Node


class Writer:
    """Takes each kind of action at a random place, and returns its node and quote, and where it branched off."""

    def __init__(self, loom, seed):
        self.loom, self.dice, self.node = loom, random.Random(seed), loom.root

    def position(self):
        length, prompt = len(self.loom.text(self.node)), len("It was a dark night")
        inside = length > prompt + 1 and self.dice.random() < 0.6
        return {"node": self.node, "at": self.dice.randrange(prompt, length) if inside else None}

    def added(self, written, quote):
        return written["node"], quote, self.loom.nodes[written["node"]]["parent_id"]

    def tokens(self, position):
        return [token for token, _, _ in self.loom.post("peeks", **position, top=30)["tokens"][0][:6]]

    def type(self):
        body = self.position() | {"text": self.dice.choice([" so", "e", " and then "])}
        quote = self.loom.post("price", **body)["total_bits"]
        return self.added(self.loom.post("typed", **body), quote)

    def zoom(self):
        position = self.position()
        blocks = [[token] for token in self.dice.sample(self.tokens(position), self.dice.choice([1, 3]))]
        [quote] = self.loom.post("zooms/price", **position, zooms=[blocks])
        return self.added(self.loom.post("zooms", **position, blocks=blocks), quote["total_bits"])

    def autocomplete(self):
        position, typed = self.position(), self.dice.choice(["", " a,"])
        taken = self.dice.choice(self.loom.post("suggestions", **position, text=typed)["suggestions"])
        so_far = self.loom.post("price", **position, text=typed)["total_bits"] if typed else 0
        text = taken["text"] if not typed and not taken["replaces"] else typed + taken["text"][len(taken["replaces"]) :]
        return self.added(self.loom.post("typed", **position, text=text), so_far + taken["price"])

    def take_a_draft(self, **settings):
        note = self.dice.choice(["", "Be grim."])
        draft = self.dice.choice(self.loom.draw(**self.position(), max_tokens=6, note=note, **settings))
        parent = self.loom.nodes[draft]["parent_id"]
        return draft, self.loom.label(parent)["prices"][str(draft)], parent

    def take_a_draft_in_a_world(self):
        self.loom.remember("A grim tale.", self.dice.choice(["", "Slowly."]))
        self.loom.add_entry("No moon.", "night")
        return self.take_a_draft()

    def take_a_draft_under_a_ban(self):
        return self.take_a_draft(banned=["a", "e", "o"], top_k=40, min_p=0.01, repetition_penalty=1.2)

    def let_the_server_pick(self):
        self.node = self.loom.write(self.node, ".")
        drafts = self.loom.draw(self.node, drafts=6, max_tokens=4, note="Be grim.")
        ticked = list({self.loom.nodes[draft]["text"]: draft for draft in drafts}.values())[:2]
        quotes = self.loom.post("picks/price", nodes=ticked)
        picked = self.loom.post("picks", nodes=ticked)
        return self.added(picked, quotes[str(picked["node"])])

    def edit(self):
        start = self.dice.randrange(1, len(self.loom.text(self.node)) - 1)
        pieces = [self.loom.passage(self.node, 0, start), "ox", self.loom.passage(self.node, start + 1)]
        quote = self.loom.post("edits/price", node=self.node, pieces=pieces)["total_bits"]
        return self.loom.post("edits", node=self.node, pieces=pieces)["node"], quote, self.node


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_action_is_charged_what_it_was_quoted(loom, seed):
    writer = Writer(loom, seed)
    writer.node = loom.draw(loom.root, note="Be grim.")[0]
    actions = ["type", "zoom", "autocomplete", "take_a_draft", "let_the_server_pick", "edit"]
    actions += ["take_a_draft_in_a_world", "take_a_draft_under_a_ban"]
    for action in writer.dice.sample(actions, len(actions)):
        writer.node, quote, start = getattr(writer, action)()
        charged = loom.label(writer.node)["total_bits"] - loom.label(start)["total_bits"]
        assert charged == pytest.approx(quote, abs=0.005), action


@pytest.mark.parametrize("seed", range(2))
def test_actions_around_a_healed_draft_are_charged_what_they_were_quoted(owner, project, smollm, seed):
    loom = Loom.create(owner, project, "It was a dark night", model="SmolLM2-135M")
    writer = Writer(loom, seed)
    loom.post("peeks", node=loom.root)
    typed = loom.write(loom.root, " and extraordin")
    healed = loom.draw(typed, drafts=2, max_tokens=4, note="Be grim." * seed)[0]
    assert loom.spans(healed)[0]["healed"]
    gained = loom.label(healed)["total_bits"] - loom.label(typed)["total_bits"]
    assert gained == pytest.approx(loom.label(typed)["prices"][str(healed)])
    for action in "type", "zoom", "edit":
        writer.node = healed
        node, quote, start = getattr(writer, action)()
        charged = loom.label(node)["total_bits"] - loom.label(start)["total_bits"]
        assert charged == pytest.approx(quote, abs=0.005), action


def test_quotes_allow_for_the_floor_under_a_steered_draft(loom):
    [draft] = loom.draw(loom.root, drafts=1)
    Node.objects.filter(pk=draft).update(unpaid=-0.37)
    quote = loom.post("price", node=draft, text=" so")
    assert quote["total_bits"] == pytest.approx(sum(bits for _, bits in quote["tokens"]) - 0.37)
    typed = loom.write(draft, " so")
    assert loom.label(typed)["total_bits"] == pytest.approx(quote["total_bits"])
    assert loom.label(draft)["prices"][str(draft)] == 0
    first = loom.post("suggestions", node=draft)["suggestions"][0]
    assert first["price"] == pytest.approx(max(0, first["bits"] - 0.37))


def test_an_alternative_to_a_drafts_first_token_also_passes_over_the_drafts(loom, tiny):
    draft = loom.draw(loom.root)[0]
    position, zooms = {"node": draft, "at": len("It was a dark night")}, [[tiny.ids("q")], [[0]]]
    quote, special = loom.post("zooms/price", **position, zooms=zooms)
    assert (quote["selection_bits"], special) == (pytest.approx(math.log2(5)), None)


def test_a_draw_is_quoted_with_the_drafts_already_there_or_on_their_way(loom):
    assert loom.post("draws/price", node=loom.root) == {"offered": 4, "selection_bits": 2}
    draft = max(loom.draw(loom.root, drafts=2), key=lambda each: loom.nodes[each]["tokens"])
    position = {"node": draft, "at": len(loom.text(draft)) - 3, "drafts": 3}
    assert loom.post("draws/price", **position) == {"offered": 4, "selection_bits": 2}
    assert loom.label(loom.draw(**position)[0])["steps"][-1]["offered"] == 4
    loom.start_draw(loom.root, drafts=2)
    assert loom.post("draws/price", node=loom.root) == {"offered": 8, "selection_bits": 3}


def test_picking_among_drafts_counts_their_twins(owner, project):
    drafts = [{"text": text, "meta": {"source": "AI"}} for text in (" a", " a", " b", " c")]
    loom = Loom.upload(owner, project, {"twins.json": {"text": "Go", "children": drafts}})
    ticked = [loom.find(" a"), loom.find(" b")]
    assert list(loom.post("picks/price", nodes=ticked).values()) == pytest.approx([math.log2(4 / 3)] * 2)
    assert loom.label(loom.post("picks", nodes=ticked)["node"])["selection_bits"] == pytest.approx(math.log2(4 / 3))
