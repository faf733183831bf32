"""Checking a ledger by playing it again under the same rules, dice and model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from treadle.sdk.errors import Refused
from treadle.sdk.language import LanguageModel, Piece, Score
from treadle_competitions.science import rules
from treadle_competitions.science.agreement import check_agreement, openings
from treadle_competitions.science.dice import Dice, commitment
from treadle_competitions.science.ledger import (
    Declared,
    HandedIn,
    Ledger,
    Link,
    Opened,
    Record,
    Restored,
    Settled,
    Written,
    chained,
    round_head,
)
from treadle_competitions.science.rules import Line

MARGIN = 0.25
"""How far a drawn token's noisy logit may be below the best. Other hardware rounds differently."""
BITS_PER_TOKEN = 0.1
"""How far a typed token's price may be from the one found here, on average."""


@dataclass
class Findings:
    entries: int = 0
    moves: int = 0
    drawn_tokens: int = 0
    worst_margin: float = 0
    unsealed: int = 0
    """Entries under open rules, of which only the chain and the budget can be checked."""
    restores: set[str] = field(default_factory=set)
    """When each backup was made from which the round was restored."""


@dataclass(frozen=True)
class Published:
    """The hashes that a round published. Any that are blank are not checked."""

    head: str = ""
    seed_hash: str = ""
    terms_hash: str = ""


def verify(ledger: Ledger, model: LanguageModel, published: Published, margin: float = MARGIN) -> Findings:
    """Raise `Refused`, naming the first fault."""
    promised = commitment(ledger.seed)
    if published.seed_hash and promised != published.seed_hash:
        raise Refused("The seed does not match the published hash.")
    if published.terms_hash and not (ledger.terms and ledger.terms.hash == published.terms_hash):
        raise Refused("The ledger's terms do not match the published hash.")
    check_agreement(ledger)
    findings, spacings = Findings(), _spacings(model)
    for opened, links in zip(openings(ledger), ledger.entries, strict=True):
        if opened.commitment != promised:
            raise Refused(f"Entry {opened.entry}: the seed does not match the hash that it was opened under.")
        replay = partial(_Replay, opened, Dice(ledger.seed, opened.entry), model, margin)
        findings = _first_that_holds([replay(replace(findings), spacing) for spacing in spacings], links)
    found = round_head(links[-1].hash for links in ledger.entries)
    if found != ledger.head or (published.head and found != published.head):
        raise Refused(f"The chains lead to the head {found}, which is not the published one.")
    return findings


class _Spacing(NamedTuple):
    """Which texts get the leading space that a SentencePiece tokenizer adds."""

    prompt: bool
    typed: bool


def _spacings(model: LanguageModel) -> list[_Spacing]:
    """The spacings to try. Only the prompt should get the space, but release 0.1.0 gave it to both or to neither."""
    adds_space = " " in model.decode(model.ids("a", opening=True))
    return [_Spacing(True, False), *([_Spacing(True, True), _Spacing(False, False)] if adds_space else [])]


def _first_that_holds(replays: list["_Replay"], links: Sequence[Link]) -> Findings:
    faults = []
    for replay in replays:
        try:
            replay.run(links)
        except Refused as fault:
            faults.append(fault)
        else:
            return replay.findings
    raise faults[0]


@dataclass
class _Replay:
    terms: Opened
    dice: Dice
    model: LanguageModel
    margin: float
    findings: Findings
    spacing: _Spacing
    line: Line = field(default_factory=Line)
    prompt: list[int] = field(default_factory=list)

    def run(self, links: Sequence[Link]) -> None:
        if self.terms.sealed:
            prompt, trailing = rules.split_spaces(self.terms.prompt)
            self.prompt, self.line = self.model.ids(prompt, opening=True), Line(trailing=trailing)
            if prompt and not self.spacing.prompt:
                self.prompt = self._start() + self.model.ids(prompt)
        previous = ""
        for link in links:
            move = self.line.move
            try:
                _require(chained(previous, link.record) == link.hash, "The record does not match its hash.")
                if previous:
                    self._play(link.record)
            except Refused as fault:
                where = f"move {move}" if previous else "its terms"
                raise Refused(f"Entry {self.terms.entry}, {where}: {fault}") from None
            previous = link.hash
        # A team that never moved has no entry for the model to finish.
        if self.terms.sealed and self.line.begun and not self.line.ended:
            raise Refused(f"Entry {self.terms.entry}, move {self.line.move}: The entry stops before the rules end it.")
        self.findings.entries += 1
        self.findings.moves += len(self.line.steps)
        self.findings.unsealed += not self.terms.sealed

    def _play(self, record: Record) -> None:
        if isinstance(record, Restored):
            self.findings.restores.add(record.backup)
            return
        if isinstance(record, HandedIn) and not self.terms.sealed:
            _require(record.price >= 0, "The path's price is below zero.")
            _require(self.terms.rules.affords(record.price), "The path is over the budget.")
            return
        if isinstance(record, Opened | HandedIn) or not self.terms.sealed:
            raise Refused("These rules have no such move.")
        _require(record.move == self.line.move, f"It is numbered {record.move}.")
        match record:
            case Declared():
                self.line = rules.declare(self.terms.rules, self.line, record.draw)
                _require_price(record.hold, record.draw.hold, rules.ROUNDING)
            case Settled():
                self._settle(record)
            case Written():
                self._write(record)

    def _settle(self, record: Settled) -> None:
        pick = self.dice.pick(record.move)
        after, kept = rules.settle(self.terms.rules, self.line, record.drafts, record.decision, pick)
        _require(kept == record.kept, f"It keeps draft {record.kept}, but the seed's pick is {kept}.")
        _require_price(record.price, after.steps[-1].price, rules.ROUNDING)
        for index, draft in enumerate(record.drafts):
            _require(all(self._spelled_right(draft)), f"The text of draft {index} is not what its tokens spell.")
        requests = [self._score(draft, self.dice.draft(record.move, i)) for i, draft in enumerate(record.drafts)]
        for index, scores in enumerate(self.model.score(*requests)):
            for position, gap in enumerate(scores.margin):
                _require(
                    gap <= self.margin,
                    f"Token {position} of draft {index} is not the seed's choice: its logit is {gap:.2f} short.",
                )
            self.findings.drawn_tokens += len(scores.margin)
            self.findings.worst_margin = max(self.findings.worst_margin, *scores.margin)
        self.line = after

    def _write(self, record: Written) -> None:
        text, trailing = rules.split_spaces(self.line.trailing + record.text)
        spaced = self.spacing.typed and bool(text)
        encoded = self.model.encode(text, opening=True)[len(self._start()) :] if spaced else self.model.encode(text)
        pieces = rules.writable(self.terms.rules, self.line, encoded)
        _require(list(pieces) == record.tokens, "Its tokens are not those of its text.")
        [scores] = self.model.score(self._score(pieces))
        _require_price(record.price, math.fsum(scores.bits), BITS_PER_TOKEN * len(pieces))
        self.line = rules.write(self.terms.rules, self.line, pieces, record.price, trailing)

    def _start(self) -> list[int]:
        """The start token, if the model is always given one."""
        start = self.model.ids("", opening=True)
        return start if self.model.ids("a", opening=True)[:1] == start else []

    def _score(self, pieces: Sequence[Piece], seed: bytes | None = None) -> Score:
        ids = [piece.id for piece in pieces]
        return Score(self.prompt + self.line.ids, ids, self.terms.rules.sampler, seed=seed)

    def _spelled_right(self, draft: Sequence[Piece]) -> Iterator[bool]:
        """Check each token's text. It must be the characters that the token completes, so it is empty mid-character."""
        waiting: list[int] = []
        for piece in draft:
            yield 0 <= piece.id < 2**31
            waiting.append(piece.id)
            text = self.model.decode(waiting).replace("\x00", "\ufffd")
            yield bool(text) and (text == piece.text or (not piece.text and text.endswith("\ufffd")))
            if piece.text:
                waiting = []


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise Refused(fault)


def _require_price(charged: float, due: float, tolerance: float) -> None:
    _require(abs(charged - due) <= tolerance, f"It was charged {charged:.3f} bits, but its price is {due:.3f}.")
