"""The sealed rules: every decision is a pick from a menu whose size was fixed before the player looked.

Let G(y | t) be the generator's chance of ending up with entry y from text t. Every move here keeps
E[2^-price * G(y | text after)] <= G(y | text before), whatever the player decides, and so must any new one.
That is why B bits can make no entry more than 2^B times as likely.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import pydantic
from pydantic import Field

from treadle.sdk.errors import Refused
from treadle.sdk.language import Piece, Sampler
from treadle.sdk.text import ends_sentence, ends_word
from treadle_competitions.science.forbidden_words import first_forbidden
from treadle_curation.sdk.science import choosing, without_trailing_spaces

MOST_DRAFTS = 16
MOST_CUTS = 4
MOST_DRAFT_TOKENS = 256
MOST_ENTRY_TOKENS = 2000
OVERRUN = 3
"""How many tokens a draft may run over its length, so as not to end inside a character."""
WORD_OVERRUN = 12
"""The same, for a draft that is to end at a whole word."""
ROUNDING = 1e-9

Allowed = Literal["draw", "pass", "trim", "write"]
StepKind = Literal["accept", "trim", "pass", "default", "finish", "write"]
Ending = Literal["", "sentence", "cap", "phrase"]
Draft = Sequence[Piece]
Pick = Callable[[int], int]
"""Given a number of options, the index of one, each equally likely."""

_STRICT = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
_OMITTED_UNLESS_SET = Field(exclude_if=lambda value: not value)
"""For a field that version 1 of the ledger lacks, so that its records keep their hashes."""


@pydantic.dataclasses.dataclass(frozen=True, config=_STRICT)
class Declaration:
    """A draw, as it is fixed before any token shows."""

    drafts: Annotated[int, Field(ge=1, le=MOST_DRAFTS)]
    length: Annotated[int, Field(ge=1, le=MOST_ENTRY_TOKENS)]
    may_pass: bool = False
    cuts: Annotated[int, Field(ge=0, le=MOST_CUTS)] = 0
    """How many of each draft's first sentence ends it can be cut at. With 0, drafts are taken whole."""
    finishing: bool = False
    whole_words: Annotated[bool, _OMITTED_UNLESS_SET] = False
    """Whether each draft runs on from its length to where a word surely ends."""

    @property
    def menu(self) -> int:
        return self.drafts * max(1, self.cuts) + self.may_pass

    @property
    def hold(self) -> float:
        return choosing(self.menu, 1)

    @property
    def is_plain(self) -> bool:
        """Whether the menu holds only whole drafts, so that accepting them all is free."""
        return not (self.may_pass or self.cuts)


HAND = Declaration(drafts=4, length=6, whole_words=True)


@pydantic.dataclasses.dataclass(frozen=True, config=_STRICT)
class Rules:
    budget: float
    length: Annotated[int, Field(ge=1)]
    """The entry ends at the first sentence end from this many tokens on."""
    hard_cap: Annotated[int, Field(ge=1, le=MOST_ENTRY_TOKENS)]
    token_cap: int = 10**9
    """How many tokens the entry's draws may declare in all."""
    temperature: Annotated[float, Field(gt=0)] = 1.0
    moves: tuple[Allowed, ...] = ("draw", "pass", "trim", "write")
    phrase: str = ""
    hand: Annotated[Declaration | None, _OMITTED_UNLESS_SET] = None
    """If set, the only draw that may be declared."""
    forbidden: Annotated[tuple[str, ...], _OMITTED_UNLESS_SET] = ()
    """The stems of words that may not be typed."""

    @property
    def sampler(self) -> Sampler:
        """The sampler for both drawing and pricing. It masks end-of-text, since dropping that would be a free pass."""
        return Sampler(self.temperature, mask_end=True)

    def affords(self, bits: float) -> bool:
        return bits <= self.budget + ROUNDING

    def finds_phrase(self, text: str) -> bool:
        """Whether the text holds the phrase, from the start of a word, in any letter case and spacing."""
        words = r"\s+".join(map(re.escape, self.phrase.split()))
        return bool(words and re.search(rf"(?<![A-Za-z0-9]){words}", text, re.IGNORECASE))


@pydantic.dataclasses.dataclass(frozen=True, config=_STRICT)
class Decision:
    action: Literal["accept", "trim", "pass", "default"]
    """The default accepts every draft at its last cut. Only the server takes it."""
    drafts: tuple[int, ...] = ()
    cut: int = 0


@dataclass(frozen=True)
class Step:
    """A finished move."""

    kind: StepKind
    text: str
    tokens: int
    price: float


@dataclass(frozen=True)
class Line:
    """An entry: one line of moves, with no going back."""

    pieces: tuple[Piece, ...] = ()
    steps: tuple[Step, ...] = ()
    spent: float = 0.0
    generated: int = 0
    draw: Declaration | None = None
    ended: Ending = ""
    trailing: str = ""
    """Spaces that ended the prompt or typed text. They wait for more typed text, and a draw drops them."""

    @property
    def move(self) -> int:
        """The number of the move to be made, or of the open draw, from 1."""
        return len(self.steps) + 1

    @property
    def begun(self) -> bool:
        return bool(self.steps or self.draw)

    @property
    def committed(self) -> float:
        return self.spent + (self.draw.hold if self.draw else 0)

    @property
    def text(self) -> str:
        return text_of(self.pieces)

    @property
    def ids(self) -> list[int]:
        return [piece.id for piece in self.pieces]


def text_of(pieces: Draft) -> str:
    return "".join(piece.text for piece in pieces)


split_spaces = without_trailing_spaces
"""Splits a text from the spaces that end it, as the loom does."""


def ending(rules: Rules, line: Line, more: Draft) -> tuple[int, Ending]:
    """How many of `more` the entry takes, and what ends it there, if anything. Later tokens never matter."""
    text = line.text
    for taken, piece in enumerate(more, 1):
        text += piece.text
        tokens = len(line.pieces) + taken
        if rules.finds_phrase(text):
            return taken, "phrase"
        if tokens >= rules.length and piece.text and ends_sentence(text):
            return taken, "sentence"
        if tokens >= rules.hard_cap:
            return taken, "cap"
    return len(more), ""


def draft_end(rules: Rules, line: Line, pieces: Draft) -> int | None:
    """After how many tokens a draft of the open draw is whole, or None if it must go on."""
    draw = _open(line)
    taken, ended = ending(rules, line, pieces)
    ends = [taken] if ended else []
    ends += [n for n in range(draw.length, len(pieces) + 1) if _is_whole(draw, pieces[:n])][:1]
    if draw.cuts:
        ends += _sentence_ends(pieces)[draw.cuts - 1 :]
    return min(ends, default=None)


def cuts_of(draw: Declaration, draft: Draft) -> list[int]:
    """Where a whole draft can be cut. Cuts that never came fall at its end."""
    return sorted({*_sentence_ends(draft)[: draw.cuts], len(draft)})


def declare(rules: Rules, line: Line, draw: Declaration) -> Line:
    _require_turn(line)
    if draw.finishing:
        if draw != finishing(rules, line):
            raise Refused("The model finishes an entry with one draft, to its end.")
        return replace(line, draw=draw)
    _require_allowed(rules, "draw")
    if rules.hand and draw != rules.hand:
        raise Refused("These rules fix the size of every hand, so ask for one to be dealt.")
    if draw.may_pass:
        _require_allowed(rules, "pass")
    if draw.cuts:
        _require_allowed(rules, "trim")
    if draw.length > MOST_DRAFT_TOKENS:
        raise Refused(f"A draft can have at most {MOST_DRAFT_TOKENS} tokens.")
    _require_bits(rules, line, draw.hold, f"A menu of {draw.menu}")
    tokens, left = draw.drafts * draw.length, rules.token_cap - line.generated
    if tokens > left:
        raise Refused(f"That draw asks for {tokens:,} tokens, and {left:,} are left. Ask for fewer or shorter drafts.")
    return replace(line, draw=draw, generated=line.generated + tokens)


def finishing(rules: Rules, line: Line) -> Declaration:
    """Letting the model finish: a menu of one, which costs nothing."""
    return Declaration(1, max(1, rules.hard_cap - len(line.pieces)), finishing=True)


def may_deal(rules: Rules, line: Line) -> bool:
    """Whether a hand can be dealt now."""
    return not next_hand(rules, line).finishing


def next_hand(rules: Rules, line: Line) -> Declaration:
    """The draw that the simple desk deals. Where the rules or the budget allow none, the model finishes."""
    try:
        return _open(declare(rules, line, rules.hand or HAND))
    except Refused:
        return finishing(rules, line)


def settle(
    rules: Rules, line: Line, drafts: Sequence[Draft], decision: Decision, pick: Pick
) -> tuple[Line, int | None]:
    """Close the open draw. Also gives the draft that was kept."""
    draw = _open(line)
    if len(drafts) != draw.drafts or any(draft_end(rules, line, draft) != len(draft) for draft in drafts):
        raise Refused("The drafts do not yet end where the rules end them. Wait for them.", 409)
    if any(not 0 <= index < draw.drafts for index in decision.drafts):
        raise Refused(f"This draw's drafts are numbered from 0 to {draw.drafts - 1}.")
    match decision.action:
        case "pass":
            if not draw.may_pass:
                raise Refused("This draw was declared without a pass, so one of its drafts must be taken.")
            return _extend(rules, line, "pass", (), draw.hold, line.trailing), None
        case "trim":
            if not draw.cuts or len(decision.drafts) != 1:
                raise Refused("Trimming keeps part of one draft, in a draw that was declared with cuts.")
            [kept] = decision.drafts
            cuts = cuts_of(draw, drafts[kept])
            if not 0 <= decision.cut < len(cuts):
                raise Refused(f"That draft's cuts are numbered from 0 to {len(cuts) - 1}.")
            return _extend(rules, line, "trim", drafts[kept][: cuts[decision.cut]], draw.hold), kept
        case "accept":
            if draw.cuts or not decision.drafts:
                raise Refused("Keep one of the cuts." if draw.cuts else "Accept at least one draft.")
            accepted = with_copies(drafts, decision.drafts)
        case "default":
            accepted = list(range(draw.drafts))
    kept, price = accepted[pick(len(accepted))], price_of_accepting(draw, drafts, accepted)
    return _extend(rules, line, "finish" if draw.finishing else decision.action, drafts[kept], price), kept


def price_of_accepting(draw: Declaration, drafts: Sequence[Draft], chosen: Sequence[int]) -> float:
    """What it costs to accept these drafts whole. Their identical copies come along, which makes it cheaper."""
    return choosing(draw.menu, len(with_copies(drafts, chosen)))


def with_copies(drafts: Sequence[Draft], chosen: Sequence[int]) -> list[int]:
    ids = [tuple(piece.id for piece in draft) for draft in drafts]
    wanted = {ids[index] for index in chosen}
    return [index for index, each in enumerate(ids) if each in wanted]


def writable(rules: Rules, line: Line, pieces: Draft) -> Draft:
    """The part of typed text that comes before the entry's end."""
    _require_turn(line)
    _require_allowed(rules, "write")
    if not pieces:
        raise Refused("There is nothing to add. Type something other than spaces.")
    return pieces[: ending(rules, line, pieces)[0]]


def write(rules: Rules, line: Line, pieces: Draft, price: float, trailing: str = "") -> Line:
    """Append typed tokens. `price` is the surprisal of their writable part under the rules' sampler."""
    pieces = writable(rules, line, pieces)
    if word := first_forbidden(rules.forbidden, line.text, text_of(pieces)):
        raise Refused(f"“{word}” is too close to the theme. Find a sideways word.")
    _require_bits(rules, line, price, "That text")
    return _extend(rules, line, "write", pieces, price, trailing)


def _extend(rules: Rules, line: Line, kind: StepKind, pieces: Draft, price: float, trailing: str = "") -> Line:
    step = Step(kind, text_of(pieces), len(pieces), price)
    return Line(
        pieces=(*line.pieces, *pieces),
        steps=(*line.steps, step),
        spent=line.spent + price,
        generated=line.generated,
        ended=ending(rules, line, pieces)[1],
        trailing=trailing,
    )


def _is_whole(draw: Declaration, draft: Draft) -> bool:
    """Whether a draft that has reached its length may end here. It depends only on the draft's own tokens."""
    if draw.whole_words:
        return len(draft) == draw.length + WORD_OVERRUN or bool(draft[-1].text and ends_word(text_of(draft)))
    return len(draft) == draw.length + OVERRUN or bool(draft[-1].text)


def _sentence_ends(pieces: Draft) -> list[int]:
    ends, text, was_end = [], "", False
    for count, piece in enumerate(pieces, 1):
        text += piece.text
        is_end = ends_sentence(text)
        if is_end and not was_end:
            ends.append(count)
        was_end = is_end
    return ends


def _open(line: Line) -> Declaration:
    if line.draw is None:
        raise Refused("No draw is open.", 409)
    return line.draw


def _require_turn(line: Line) -> None:
    if line.ended:
        raise Refused("This entry has ended.", 409)
    if line.draw:
        raise Refused("A draw is open. Settle it first.", 409)


def _require_allowed(rules: Rules, move: Allowed) -> None:
    if move not in rules.moves:
        raise Refused(f"The rules of this round do not allow you to {move}.")


def _require_bits(rules: Rules, line: Line, price: float, what: str) -> None:
    if not rules.affords(line.spent + price):
        raise Refused(f"{what} costs {price:.2f} bits, and {max(0, rules.budget - line.spent):.2f} are left.")
