"""The price of a move before it is made, and autocomplete. Asking is free, since it reveals nothing of the dice."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from treadle.sdk.errors import Refused
from treadle.sdk.language import LanguageModel, Piece, Score
from treadle_competitions.models import Entry
from treadle_competitions.play.schemas import DrawQuote, Suggestion
from treadle_competitions.play.snapshots import barred
from treadle_competitions.science import rules
from treadle_competitions.science.rules import Declaration
from treadle_curation.sdk import science as loom

SUGGESTIONS = 6
BLIND_FAILURE = "The model failed."


@dataclass(frozen=True)
class Quote:
    move: int
    text: str
    pieces: list[Piece]
    """The text's tokens, cut where the entry would end."""
    trailing: str
    price: float
    ends_entry: bool


@contextmanager
def open_model(entry: Entry) -> Iterator[LanguageModel]:
    """Open the entry's model. An error may name the model, so a blind entry's player gets a general one instead."""
    try:
        yield entry.model.open()
    except Refused as refusal:
        if entry.blind:
            raise Refused(f"{BLIND_FAILURE} Nothing was charged, so try again.", 503) from refusal
        raise


def context_of(entry: Entry) -> list[int]:
    return entry.model.open().ids(rules.split_spaces(entry.prompt)[0], opening=True) + entry.line.ids


def quote(entry: Entry, text: str) -> Quote:
    """Price typed text. Writing charges this very quote. It calls the model, so keep it outside transactions."""
    return _quote_each(entry, [text])[0]


def obstacle_to_writing(entry: Entry, priced: Quote) -> str:
    return _obstacle(entry, lambda: rules.write(entry.rules, entry.line, priced.pieces, priced.price))


def quote_draw(entry: Entry, declaration: Declaration) -> DrawQuote:
    obstacle = _obstacle(entry, lambda: rules.declare(entry.rules, entry.line, declaration))
    price = None if obstacle else declaration.hold
    return DrawQuote(move=entry.line.move, menu=declaration.menu, price=price, obstacle=obstacle)


def suggest(entry: Entry, text: str) -> list[Suggestion]:
    """The likeliest ways to go on with the word that is being typed, or to begin the next, each with its full price."""
    waiting = entry.line.trailing
    typed = waiting + text
    if entry.line.ended or entry.line.draw or "write" not in entry.rules.moves:
        return []
    with open_model(entry) as model:
        found = loom.suggest(model, context_of(entry), typed, SUGGESTIONS, sampler=entry.rules.sampler)
    completed = {(typed.removesuffix(each.replaces) + each.text).removeprefix(waiting): each.text for each in found}
    priced = _quote_each(entry, [whole for whole in completed if whole.strip(" ")])
    return [Suggestion(completed[each.text], each.price, each.text) for each in priced]


def _quote_each(entry: Entry, texts: Sequence[str]) -> list[Quote]:
    line = entry.line
    split = [rules.split_spaces(line.trailing + text) for text in texts]
    with open_model(entry) as model:
        context, typed = context_of(entry), [model.encode(body) for body, _ in split]
    kept = [list(rules.writable(entry.rules, line, pieces)) for pieces in typed]
    requests = [Score(context, [piece.id for piece in pieces], entry.rules.sampler) for pieces in kept]
    with open_model(entry) as model:
        scores = model.score(*requests) if requests else []
    return [
        Quote(line.move, text, pieces, trailing, math.fsum(own.bits), bool(rules.ending(entry.rules, line, pieces)[1]))
        for text, (_, trailing), pieces, own in zip(texts, split, kept, scores, strict=True)
    ]


def _obstacle(entry: Entry, move: Callable[[], object]) -> str:
    """Why a move would be refused, found by making it on a copy of the entry's line."""
    try:
        move()
    except Refused as refusal:
        return barred(entry) or refusal.message
    return barred(entry)
