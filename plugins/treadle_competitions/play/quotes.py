"""Prices of typed text, and autocomplete. They are free, since they show the model and never the dice."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from treadle.sdk.errors import Refused
from treadle.sdk.language import LanguageModel, Piece, Score
from treadle_competitions.models import Entry
from treadle_competitions.science import rules
from treadle_curation.sdk import science as loom

SUGGESTIONS = 6
BLIND_FAILURE = "The model failed."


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


@contextmanager
def asking(entry: Entry) -> Iterator[LanguageModel]:
    """The entry's model. A failure may name it, so a blind entry's player is told no more than that there was one."""
    try:
        yield entry.model.open()
    except Refused as refusal:
        if entry.blind:
            raise Refused(f"{BLIND_FAILURE} Nothing was charged, so try again.", 503) from refusal
        raise


def context_of(entry: Entry) -> list[int]:
    return entry.model.open().ids(rules.split_spaces(entry.prompt)[0], opening=True) + entry.line.ids


def quote(entry: Entry, text: str) -> Quote:
    """It calls the model, so keep it outside transactions."""
    line = entry.line
    body, trailing = rules.split_spaces(line.trailing + text)
    with asking(entry) as model:
        typed = model.encode(body)
    pieces = list(rules.writable(entry.rules, line, typed))
    with asking(entry) as model:
        [scores] = model.score(Score(context_of(entry), [piece.id for piece in pieces], entry.rules.sampler))
    ends = bool(rules.ending(entry.rules, line, pieces)[1])
    return Quote(line.move, text, pieces, trailing, math.fsum(scores.bits), ends)


def suggest(entry: Entry, text: str) -> list[Suggestion]:
    """The likeliest ways to go on with the word that is being typed, or to begin the next."""
    waiting = entry.line.trailing
    typed = waiting + text
    with asking(entry) as model:
        found = loom.suggest(model, context_of(entry), typed, SUGGESTIONS, sampler=entry.rules.sampler)
    completed = [(each, typed.removesuffix(each.replaces) + each.text) for each in found]
    return [Suggestion(each.text, each.bits, whole.removeprefix(waiting)) for each, whole in completed]
