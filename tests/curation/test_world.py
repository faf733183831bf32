"""Memory, the author's note, world entries, samplers and bans."""

import json
import math

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.curation.conftest import Loom
from tests.engine import reference
from treadle.sdk.errors import Refused
from treadle.sdk.language import Sampler
from treadle_curation.science.formats.files import read_lorebook
from treadle_curation.science.world import World, WorldEntry

SILLY_TAVERN = {
    "entries": {
        "0": {"key": ["Ines", "/in[e]s/i"], "comment": "Ines", "content": "A pilot.", "order": 100, "disable": False},
        "1": {"key": ["bell"], "keysecondary": ["fog"], "selective": True, "selectiveLogic": 2, "content": "Brass."},
        "2": {"key": [], "content": "Always winter.", "constant": True, "disable": True},
        "3": {"key": ["blank"], "content": ""},
    }
}
NOVEL_AI = {
    "lorebookVersion": 5,
    "entries": [
        {
            "text": "A pilot.",
            "displayName": "Ines",
            "keys": ["Ines"],
            "enabled": True,
            "forceActivation": False,
            "contextConfig": {"budgetPriority": 100},
        }
    ],
}
CARD = {
    "spec": "chara_card_v2",
    "data": {
        "character_book": {
            "entries": [{"keys": ["Ines"], "name": "Ines", "content": "A pilot.", "insertion_order": 100}]
        }
    },
}
INES = WorldEntry("A pilot.", "Ines", ["Ines"], priority=100)


def lorebook(data):
    return read_lorebook("world.lorebook", json.dumps(data).encode())


@pytest.mark.parametrize(
    ("entry", "text", "applies"),
    [
        ({"keywords": ["Ines"]}, "He saw INES's boat", True),
        ({"keywords": ["Ines"]}, "The lines, the Inesian lines", False),
        ({"keywords": ["Ines"]}, "Ines" + " and" * 600, False),
        ({"keywords": ["灯台"]}, "あの灯台は", True),
        ({"keywords": ["fog & bell"]}, "A bell in fog", True),
        ({"keywords": ["fog & bell"]}, "A bell", False),
        ({"keywords": ["bell"], "second_keywords": ["fog"]}, "A bell", False),
        ({"keywords": ["bell"], "second_keywords": ["fog"], "condition": "none"}, "A bell", True),
        ({"always": True}, "", True),
        ({"always": True, "enabled": False}, "", False),
    ],
)
def test_keywords_bring_an_entry_in(entry, text, applies):
    assert bool(World(entries=[WorldEntry("Text", **entry)]).after(text).entries) == applies


def test_the_context_shown_is_the_one_sent_and_it_is_priced_as_steering(loom, asked, tiny, tiny_weights):
    loom.remember("A tale.", "Be grim.")
    loom.add_entry("No moon.", "night")
    loom.add_entry("Hot.", "day")
    loom.add_entry("x" * 400, "dark", name="Long", priority=5)
    shown = loom.post("draws/context", node=loom.root, note="Short.")
    seen = "".join(each["text"] for each in shown["sections"])
    assert (seen, shown["left_out"]) == ("Short.\n\nA tale.\n\nNo moon.\n\n[Be grim.]\nIt was a dark night", ["Long"])
    draft = loom.draw(loom.root, note="Short.")[0]
    assert asked.now[0].context == tiny.ids(seen)
    ids = loom.spans(draft)[0]["ids"]
    plain, steered = (sum(reference.bits(tiny_weights, each, ids)) for each in (loom.ids(loom.root), tiny.ids(seen)))
    assert loom.label(draft)["steps"][0]["intervention_bits"] == pytest.approx(plain - steered, abs=0.1)
    public = loom.person.page(loom.post("pieces", node=draft, multiverse=True)["url"])
    assert not [words for words in ("A tale", "grim", "No moon") if words in public + loom.export("html", draft)]


def test_a_long_text_loses_its_start_and_the_note_stays_near_its_end(owner, project, asked, tiny):
    story = "".join(f"Line {number:02} of the long story.\n" for number in range(40)) + "End"
    loom = Loom.create(owner, project, story)
    loom.remember("A tale.", "Be grim.")
    shown = loom.post("draws/context", node=loom.root, max_tokens=12)
    memory, earlier, note, recent = (each["text"] for each in shown["sections"])
    assert story[shown["unread"] :] == earlier + recent
    assert shown["unread"] > 500 and recent.startswith("Line 32")
    loom.draw(loom.root, drafts=1)
    assert asked.now[0].context == tiny.ids(memory + earlier + note + recent)
    assert len(asked.now[0].context) + 12 <= 512
    loom.remember("x" * 600)
    assert "do not fit" in loom.post("draws/context", 400, node=loom.root)["detail"]


def test_a_stale_change_to_the_world_is_refused(loom, editor, viewer):
    other = Loom(editor, loom.id)
    opened = editor.get(f"{loom.path}/world")["revision"]
    loom.remember("Mine.", revision=opened)
    other.remember("Theirs.", revision=opened, status=409)
    Loom(viewer, loom.id).remember("Nobody's.", status=403)
    entry = loom.add_entry("One.", "a")
    path, change = f"{loom.path}/entries/{entry['id']}", {"content": {"text": "Two."}, "revision": entry["revision"]}
    saved = editor.put(path, change)
    loom.person.put(path, change | {"content": {"text": "Three."}}, status=409)
    loom.person.delete(f"{path}?revision={entry['revision']}", status=409)
    world = viewer.get(f"{loom.path}/world")
    assert (world["memory"], world["entries"]) == ("Mine.", [saved])
    loom.person.delete(f"{path}?revision={saved['revision']}")
    assert viewer.get(f"{loom.path}/world")["entries"] == []


def test_lorebooks_are_read():
    entries, report = lorebook(SILLY_TAVERN)
    assert entries == [
        INES,
        WorldEntry("Brass.", "", ["bell"], ["fog"], "none"),
        WorldEntry("Always winter.", always=True, enabled=False),
    ]
    assert dict(report) == {"Keywords that are regular expressions, left out": 1, "Entries with no text, left out": 1}
    assert lorebook(NOVEL_AI) == lorebook(CARD) == ([INES], [])
    with pytest.raises(Refused, match="not a SillyTavern or NovelAI lorebook"):
        lorebook({"root": {}})


def test_an_imported_lorebook_is_added_once_and_kept_by_an_export(loom, owner, project):
    for added in 3, 0:
        file = SimpleUploadedFile("world.json", json.dumps(SILLY_TAVERN).encode())
        assert owner.client.post(f"/api/v1/{loom.path}/lorebooks", {"file": file}).json()["added"] == added
    loom.remember("A tale.", "Be grim.")
    again = Loom.upload(owner, project, {"tree.json": json.loads(loom.export("treadle"))})
    old, new = (owner.get(f"{each.path}/world") for each in (loom, again))
    assert (new["memory"], new["authors_note"]) == ("A tale.", "Be grim.")
    assert [each["content"] for each in new["entries"]] == [each["content"] for each in old["entries"]]


def test_samplers_are_free_and_named(loom, asked):
    sampler = {"top_k": 20, "min_p": 0.05, "repetition_penalty": 1.2, "repetition_window": 64}
    draft = loom.draw(loom.root, **sampler)[0]
    label = loom.label(draft)
    assert asked.now[0].sampler == Sampler(**sampler)
    assert label["intervention_bits"] == 0 and sampler.items() <= label["generators"][0].items()
    assert "top-k 20, min-p 0.05, repetition penalty 1.2" in loom.export("html", draft)


def test_a_ban_costs_what_it_took_away(owner, project, smollm):
    loom = Loom.create(owner, project, "The capital of France is", model="SmolLM2-135M")
    tokens = loom.post("peeks", node=loom.root, top=100)["tokens"][0]
    left = 1 - sum(2**-bits for _, text, bits in tokens if text.strip().lower() in ("the", "paris"))
    [draft] = loom.draw(loom.root, drafts=1, max_tokens=1, banned=["the", "Paris"])
    assert loom.nodes[draft]["text"].strip().lower() not in ("the", "paris")
    assert loom.label(draft)["intervention_bits"] == pytest.approx(-math.log2(left), abs=0.02)


def test_drafts_that_were_passed_over_stay_within_reach_of_an_edited_version(loom):
    first = loom.draw(loom.root)[0]
    taken, *others = loom.draw(first)
    edited = loom.replace(taken, 1, 2, "s")
    assert loom.nodes[edited]["kind"] == "edited"
    assert loom.person.get(f"{loom.path}/nodes/{edited}/passed-over") == others
