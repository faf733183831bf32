"""Opening, reading and playing sealed entries.

Each operation takes an entry's id and does its own locking. The rules are checked here, and access by the caller.
A model that refers to an entry names it as "treadle_competitions.Entry", and reads only the id.
"""

from collections.abc import Iterable, Sequence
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
from treadle_competitions.play import desks, hands, ledgers, moves, quotes, warmth
from treadle_competitions.play.hands import Hand, Turn, TypedPrice, hand_of, turns_of
from treadle_competitions.play.ledgers import NEEDS_LOCAL_MODEL
from treadle_competitions.play.schemas import Desk, Move
from treadle_competitions.play.snapshots import EntryView, entry_changed, entry_opened, view_of
from treadle_competitions.science.ledger import Ledger
from treadle_competitions.science.rules import Decision, Declaration, Rules

__all__ = [
    "NEEDS_LOCAL_MODEL",
    "Desk",
    "EntryView",
    "Hand",
    "Move",
    "Turn",
    "TypedPrice",
    "close",
    "deal",
    "decide",
    "delete",
    "delete_if_unplayed",
    "desk_json",
    "draw",
    "draw_until",
    "entry_changed",
    "entry_opened",
    "hand_of",
    "ledger_of",
    "move_to",
    "open_entry",
    "quote",
    "read",
    "read_all",
    "stop",
    "take",
    "turns_of",
    "write",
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
    seed: str = "",
    theme: str = "",
) -> EntryView:
    """Start an entry that belongs to no round. `player` can play it through the desk's API.

    The player of a `blind` entry is never told which model it uses. Entries that share a `seed` can share a ledger,
    and one with a `theme` has a warmth meter.
    """
    options: dict[str, Any] = {"player": player, "blind": blind, "autocomplete": autocomplete, "theme": theme}
    entry = ledgers.open_entry(Entry.Kind.PLUGIN, project, model, prompt, rules, seed, **options)
    warmth.measure_soon(entry)
    return view_of(entry)


def read(entry_id: UUID) -> EntryView:
    return view_of(_get(entry_id))


def read_all(entry_ids: Iterable[UUID]) -> dict[UUID, EntryView]:
    """Read several entries in one query. Any that no longer exist are left out."""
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
        raise moves.stale_move(entry)
    # Checked before drawing, because a later refusal would reveal the draft's length.
    if entry.line.generated + until.max_tokens > entry.rules.token_cap:
        raise Refused("You have too few tokens left to draw.")
    with quotes.open_model(entry) as model:
        [tokens] = model.draw(Draw(quotes.context_of(entry), [entry.dice.draft(move, 0)], until, entry.rules.sampler))
    return view_of(moves.draw(entry, user, move, Declaration(1, len(tokens))))


def decide(entry_id: UUID, user: User | None, move: int, decision: Decision) -> EntryView:
    """Settle the open draw."""
    return view_of(moves.decide(_get(entry_id), user, move, decision))


def deal(entry_id: UUID, user: User | None, move: int) -> EntryView:
    """Declare the next hand or, if none can be afforded, let the model finish."""
    return view_of(moves.deal(_get(entry_id), user, move))


def take(
    entry_id: UUID, user: User | None, move: int, cards: Sequence[int] | None, then_deal: bool = True
) -> EntryView:
    """Accept these cards of the open hand. With None the dice pick, for free."""
    return view_of(moves.take(_get(entry_id), user, move, cards, then_deal))


def quote(entry_id: UUID, words: str) -> TypedPrice:
    """What `write` would charge. Both call the model, so keep them outside transactions."""
    return hands.price_of_words(_get(entry_id), words)


def write(entry_id: UUID, user: User | None, move: int, words: str) -> EntryView:
    """Add typed words, and deal the next hand."""
    if (entry := _get(entry_id)).line.move != move:
        raise moves.stale_move(entry)
    return view_of(moves.write(entry, user, hands.quote_words(entry, words), then_deal=True))


def ledger_of(entry_ids: Iterable[UUID]) -> Ledger:
    """The ledger of entries from `open_entry` that share a seed, a prompt and rules. It reveals the seed."""
    found = list(Entry.objects.filter(pk__in=list(entry_ids), kind=Entry.Kind.PLUGIN))
    if not all(entry.line.ended for entry in found):
        raise Refused("The ledger opens once every entry has ended.", 409)
    return ledgers.ledger_of(found)


def close(entry_id: UUID) -> None:
    """Apply the deadline: an open draw is settled by default, and the model finishes the entry."""
    moves.close(entry_id)


@transaction.atomic
def stop(entry_id: UUID) -> EntryView:
    """Bar further moves, and return the entry as it then stands. The model is not asked to finish it."""
    entry = ledgers.locked(entry_id)
    entry.closed = True
    desks.save_and_publish(entry)
    return view_of(entry)


@transaction.atomic
def delete_if_unplayed(entry_id: UUID) -> bool:
    """Delete an entry from `open_entry` unless a move has been begun. Returns whether it was deleted."""
    return not ledgers.locked(entry_id).line.begun and delete([entry_id]) > 0


def move_to(project: Project, entry_ids: Iterable[UUID]) -> None:
    """Move entries from `open_entry` to another project, so that they outlive their own."""
    Entry.objects.filter(pk__in=list(entry_ids), kind=Entry.Kind.PLUGIN).update(project=project)


@transaction.atomic
def delete(entry_ids: Iterable[UUID]) -> int:
    """Delete entries from `open_entry`, with their ledgers, and return how many. A round's entries are left alone."""
    doomed = Entry.objects.filter(pk__in=list(entry_ids), kind=Entry.Kind.PLUGIN)
    list(doomed.select_for_update().order_by("pk").values_list("pk"))  # Or a move could add to a deleted ledger.
    _, counts = doomed.delete()
    return counts.get(Entry._meta.label, 0)


def _get(entry_id: UUID) -> Entry:
    return get_object_or_404(_ENTRIES, pk=entry_id)
