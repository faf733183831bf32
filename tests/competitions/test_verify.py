"""`treadle verify` on a true ledger, and on ledgers that were altered and then hashed again."""

import copy
import hashlib
import json

import pytest

from tests.support.people import run_jobs
from treadle.sdk.errors import Refused
from treadle.sdk.language import LanguageModel, Piece


def rehashed(ledger):
    """By the documented format, without the code under test."""
    for links in ledger["entries"]:
        previous = ""
        for link in links:
            text = previous + json.dumps(link["record"], sort_keys=True, separators=(",", ":"))
            previous = link["hash"] = hashlib.sha256(text.encode()).hexdigest()
    ledger["head"] = hashlib.sha256("".join(sorted(e[-1]["hash"] for e in ledger["entries"])).encode()).hexdigest()
    return ledger


@pytest.fixture
def ledger(contest):
    ann, _ = contest.admit("annabel"), contest.admit("bob")
    contest.end("registration")
    desk = contest.desk(ann)
    desk.draw()  # Records 1 and 2.
    desk.accept(0, 1)
    desk.write(" é ")  # 3
    desk.draw(drafts=2, may_pass=True)  # 4 and 5
    desk.move("decide", action="pass")
    desk.draw(drafts=2, cuts=2)  # 6 and 7
    desk.move("decide", action="trim", drafts=[1])
    desk.move("finish")
    run_jobs()
    contest.end("writing")
    contest.end("judging")
    found = ann.get(f"{contest.round}/ledger")
    found["entries"].sort(key=len, reverse=True)
    return found


def test_a_true_ledger_verifies_however_it_was_saved_and_names_nobody(contest, ledger, verify, tiny_weights):
    published = contest.state()
    hashes = [f"--{name.replace('_', '-')}={published[name]}" for name in ("head", "seed_hash", "terms_hash")]
    assert "Entries: 2. Moves: 5." in verify(ledger, *hashes)
    assert rehashed(copy.deepcopy(ledger)) == ledger
    assert not any(word in json.dumps(ledger).lower() for word in ("annabel", "olive", tiny_weights.source))
    text = json.dumps(ledger, indent=2, ensure_ascii=False).replace(".0,", ",")
    for encoding in "utf-8-sig", "utf-16":
        assert "holds" in verify(text.encode(encoding))


def test_each_alteration_is_named_by_its_move(ledger, verify, tiny):
    def spelt(letter):
        return {"id": tiny.ids(letter)[0], "text": letter}

    def swap_last_token(records):
        draft = records[2]["drafts"][3]
        draft[:] = [spelt("Q")] * 5

    def drop_the_pass(records):
        del records[4:6]
        for record in records[4:]:
            record["move"] -= 1

    def shrink_the_menu(records):
        records[4]["draw"]["may_pass"], records[4]["hold"] = False, 1.0

    cases = [
        (swap_last_token, r"move 1: Token \d of draft 3 is not the seed's choice"),
        (lambda r: r[2]["drafts"][3][-1].update(text="forged"), "move 1: The text of draft 3"),
        (lambda r: r[2]["drafts"][3][-1].update(id=10**6), "move 1: The text of draft 3"),
        (lambda r: r[2]["drafts"][3].pop(), "move 1: The drafts do not"),
        (lambda r: r[2].update(kept=1 - r[2]["kept"]), "move 1: It keeps draft ., but the seed's pick"),
        (lambda r: r[2].update(price=0.5), "move 1: It was charged 0.500 bits, but its price is 1.000"),
        (lambda r: r[1].update(hold=1.0), "move 1: It was charged"),
        (lambda r: r[3].update(price=r[3]["price"] - 1), "move 2: It was charged"),
        (lambda r: r[3].update(text=" e"), "move 2: Its tokens are not"),
        (shrink_the_menu, "move 3: This draw was declared without a pass"),
        (drop_the_pass, "move 3: Token . of draft 0 is not the seed's choice"),
        (lambda r: r.__delitem__(slice(4, 6)), "move 3: It is numbered 4"),
        (lambda r: r.__delitem__(slice(8, None)), "move 5: The entry stops before"),
    ]
    for alter, fault in cases:
        altered = copy.deepcopy(ledger)
        records = [link["record"] for link in altered["entries"][0]]
        alter(records)
        altered["entries"][0] = [{"record": record} for record in records]
        with pytest.raises(Refused, match=f"Entry {records[0]['entry']}, {fault}"):
            verify(rehashed(altered))


def test_every_entry_must_agree_with_the_published_terms(contest, ledger, verify):
    def altered(ledger, entries=slice(1, 2), more=(), **terms):
        changed = copy.deepcopy(ledger)
        for links in changed["entries"][entries]:
            links[0]["record"].update(terms)
            links += [{"record": record} for record in more]
        return rehashed(changed)

    released = {name: ledger[name] for name in ("format", "seed", "head", "entries")} | {"version": 1}
    assert "states no terms" in verify(released)
    path, poor = {"kind": "path", "steps": [], "price": -50.0}, ledger["terms"]["rules"] | {"budget": 3.0}
    richer = altered(ledger, slice(2), rules=poor | {"budget": 300.0})
    richer["terms"]["rules"]["budget"] = 300.0
    cases = [
        (altered(ledger, prompt="Another prompt"), "another prompt than the round"),
        (altered(ledger, rules=poor), "other rules than the round"),
        (altered(ledger, sealed=False, more=[path]), "marked open, unlike the round"),
        (altered(released, sealed=False, more=[path]), "marked sealed, unlike the round"),
        (altered(released | {"entries": released["entries"][1:]}, slice(1), [path], sealed=False), "below zero"),
        (altered(released, slice(2), rules=poor), "move 2: That text costs"),
        (altered(released, slice(2), prompt="Another prompt"), "move 1: Token"),
    ]
    for forged, fault in cases:
        with pytest.raises(Refused, match=fault):
            verify(forged)
    for other_terms in richer, released:
        with pytest.raises(Refused, match="terms do not match the published hash"):
            verify(other_terms, "--terms-hash", contest.state()["terms_hash"])


def test_a_debate_and_an_open_round_with_a_reference_verify(contest_with, verify):
    contest = contest_with(prompt="I say {side}.", sides="yes\nno", sealed=False, reference=True)
    ann, *_ = [contest.admit(name) for name in ("ann", "bob", "cy")]
    for phase in "registration", "writing", "judging":
        contest.end(phase)
    ledger = ann.get(f"{contest.round}/ledger")
    for same in ledger, ledger | {"version": 1, "terms": None}:
        assert "holds. Entries: 4." in verify(same)
    next(links for links in ledger["entries"] if links[0]["record"]["prompt"] == "I say no.")[0]["record"].update(
        prompt="I say yes."
    )
    with pytest.raises(Refused, match="dealt evenly"):
        verify(rehashed(ledger))


def test_the_chain_the_seed_and_the_published_head_are_checked(ledger, verify):
    with pytest.raises(Refused, match="seed does not match"):
        verify(ledger | {"seed": "f" * 64})
    with pytest.raises(Refused, match="published hash"):
        verify(ledger, "--seed-hash", "f" * 64)
    with pytest.raises(Refused, match="not the published one"):
        verify(rehashed(ledger | {"entries": ledger["entries"][:1]}), "--head", ledger["head"])
    ledger["entries"][0][3]["record"]["price"] += 0.01
    with pytest.raises(Refused, match="move 2: The record does not match its hash"):
        verify(ledger)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "not JSON"), (b"\xff\x00\x01", "not JSON"), (b"[" * 10**5, "not JSON"), (b"[]", "not a ledger of version")],
    ids=["empty", "binary", "nested", "list"],
)
def test_other_files_get_a_clear_message(verify, content, message):
    with pytest.raises(Refused, match=message):
        verify(content)


@pytest.mark.slow
@pytest.mark.parametrize("spaced", [False, True])
def test_an_entry_from_before_only_prompts_got_a_leading_space_still_verifies(
    request, contest, spaced, verify, tiny, monkeypatch
):
    """Release 0.1.0 gave a SentencePiece tokenizer's leading space to all text, or to none."""
    encode, space = LanguageModel.encode, Piece(tiny.ids(" ")[0], "")

    def add_space(when):
        def encoded(model, text, opening=False):
            return [space] * bool(text and when(opening)) + encode(model, text, opening)

        monkeypatch.setattr(LanguageModel, "encode", encoded)

    add_space(lambda opening: spaced)
    ledger = request.getfixturevalue("ledger")
    add_space(lambda opening: opening)
    assert "Entries: 2. Moves: 5." in verify(ledger)
