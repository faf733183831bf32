"""Opening, reading and playing sealed entries.

Each operation takes an entry's id and does its own locking. The rules are checked here, and access by the caller.
A model that refers to an entry names it as "treadle_competitions.Entry", and reads only the id.
"""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.language import Draw, Stop
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_competitions.models import Entry
from treadle_competitions.play import desks, ledgers, moves, quotes
from treadle_competitions.play.ledgers import NEEDS_LOCAL_MODEL
from treadle_competitions.play.schemas import Desk, Move
from treadle_competitions.play.snapshots import EntryView, entry_opened, view_of
from treadle_competitions.science.rules import Decision, Declaration, Rules

__all__ = [
    "NEEDS_LOCAL_MODEL",
    "Desk",
    "EntryView",
    "Move",
    "close",
    "decide",
    "delete",
    "delete_if_unplayed",
    "desk_json",
    "draw",
    "draw_until",
    "entry_opened",
    "open_entry",
    "read",
    "read_all",
    "stop",
]

_ENTRIES = Entry.objects.select_related("project", "model", "team", "round")


def open_entry(
    project: Project,
    model: CatalogueModel,
    prompt: str,
    rules: Rules,
    *,
    player: User | None,
    blind: bool = False,
    autocomplete: bool = True,
) -> EntryView:
    """Start an entry that belongs to no round and has its own dice. `player` can play it through the desk's API.

    The player of a `blind` entry is never told which model it uses.
    """
    options: dict[str, Any] = {"player": player, "blind": blind, "autocomplete": autocomplete}
    return view_of(ledgers.open_entry(Entry.Kind.PLUGIN, project, model, prompt, rules, **options))


def read(entry_id: UUID) -> EntryView:
    return view_of(_get(entry_id))


def read_all(entry_ids: Iterable[UUID]) -> dict[UUID, EntryView]:
    """Those of the entries that still exist, in one query."""
    return {entry.pk: view_of(entry) for entry in _ENTRIES.filter(pk__in=list(entry_ids))}


def desk_json(entry_id: UUID) -> dict[str, object]:
    """The entry as its players see it: a `Desk`, as JSON."""
    return desks.desk_json(_get(entry_id))


def draw(entry_id: UUID, user: User | None, move: int, declaration: Declaration) -> EntryView:
    """Declare a draw. A job then writes its drafts."""
    return view_of(moves.draw(_get(entry_id), user, move, declaration))


def draw_until(entry_id: UUID, user: User | None, move: int, until: Stop) -> EntryView:
    """Declare one free draft that ends where `until` ends it. It calls the model, so keep it outside transactions.

    A `Stop` depends only on earlier tokens, so this equals a run of free one-token draws.
    """
    entry = _get(entry_id)
    if entry.line.move != move:
        raise moves.moved_on(entry)
    # Checked before drawing, because a later refusal would reveal the draft's length.
    if entry.line.generated + until.max_tokens > entry.rules.token_cap:
        raise Refused("You have too few tokens left to draw.")
    with quotes.asking(entry) as model:
        [tokens] = model.draw(Draw(quotes.context_of(entry), [entry.dice.draft(move, 0)], until, entry.rules.sampler))
    return view_of(moves.draw(entry, user, move, Declaration(1, len(tokens))))


def decide(entry_id: UUID, user: User | None, move: int, decision: Decision) -> EntryView:
    """Settle the open draw."""
    return view_of(moves.decide(_get(entry_id), user, move, decision))


def close(entry_id: UUID) -> None:
    """Apply the deadline: an open draw is settled by default, and the model finishes the entry."""
    moves.close(entry_id)


@transaction.atomic
def stop(entry_id: UUID) -> EntryView:
    """Bar further moves, and return the entry as it then stands. The model is not asked to finish it."""
    entry = ledgers.locked(entry_id)
    entry.closed = True
    desks.show(entry)
    return view_of(entry)


@transaction.atomic
def delete_if_unplayed(entry_id: UUID) -> bool:
    """Delete an entry from `open_entry` unless a move has been begun. Returns whether it was deleted."""
    return not ledgers.locked(entry_id).line.begun and delete([entry_id]) > 0


def delete(entry_ids: Iterable[UUID]) -> int:
    """Delete entries from `open_entry`, with their ledgers, and return how many. A round's entries are left alone."""
    _, counts = Entry.objects.filter(pk__in=list(entry_ids), kind=Entry.Kind.PLUGIN).delete()
    return counts.get(Entry._meta.label, 0)


def _get(entry_id: UUID) -> Entry:
    return get_object_or_404(_ENTRIES, pk=entry_id)
