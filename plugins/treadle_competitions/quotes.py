"""Prices of typed text, and autocomplete. They are free, since they show the model and never the dice."""

import math
from dataclasses import dataclass

from treadle.sdk.language import Piece, Score
from treadle_competitions.models import Entry
from treadle_competitions.science import rules
from treadle_curation.science import foresight

SUGGESTIONS = 6


@dataclass(frozen=True)
class Quote:
    move: int
    text: str
    pieces: list[Piece]
    """As far as the entry takes them."""
    trailing: str
    price: float
    ends_entry: bool


@dataclass(frozen=True)
class Suggestion:
    token: str
    bits: float
    text: str
    """What was typed, completed with the token."""


def context_of(entry: Entry) -> list[int]:
    return entry.model.open().ids(rules.split_spaces(entry.prompt)[0], opening=True) + entry.line.ids


def quote(entry: Entry, text: str) -> Quote:
    """It calls the model, so keep it outside transactions."""
    line, model = entry.line, entry.model.open()
    body, trailing = rules.split_spaces(line.trailing + text)
    pieces = list(rules.writable(entry.rules, line, model.encode(body)))
    [scores] = model.score(Score(context_of(entry), [piece.id for piece in pieces], entry.rules.sampler))
    ends = bool(rules.ending(entry.rules, line, pieces)[1])
    return Quote(line.move, text, pieces, trailing, math.fsum(scores.bits), ends)


def suggest(entry: Entry, text: str) -> list[Suggestion]:
    """The likeliest ways to go on with the word that is being typed, or to begin the next."""
    waiting = entry.line.trailing
    typed = waiting + text
    found = foresight.suggest(entry.model.open(), context_of(entry), typed, SUGGESTIONS, sampler=entry.rules.sampler)
    completed = [(each, typed.removesuffix(each.replaces) + each.text) for each in found]
    return [Suggestion(each.text, each.bits, whole.removeprefix(waiting)) for each, whole in completed]
