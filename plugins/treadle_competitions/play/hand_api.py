"""The simple desk's endpoints."""

from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request, limit_rate
from treadle_competitions.access import entry_for
from treadle_competitions.play import hands, moves, schemas
from treadle_competitions.play.desks import hand_json
from treadle_competitions.play.hands import Hand, TypedPrice

router = Router()


@router.get("/entries/{uuid:entry_id}/hand", response=Hand)
def get_hand(request: Request, entry_id: UUID) -> Hand:
    """Changes are pushed on the topic `entry:ID`, as `hand` events."""
    return hands.shown_hand(entry_for(request.user, entry_id))


@router.post("/entries/{uuid:entry_id}/hand/deal", response=Hand)
def deal_hand(request: Request, entry_id: UUID, body: schemas.Move) -> Any:
    """Deal a hand, which cannot be cancelled. If `may_deal` is false, the model finishes the entry instead."""
    entry = entry_for(request.user, entry_id, moving=True)
    return once(request, lambda: hand_json(moves.deal(entry, request.user, body.move)))


@router.post("/entries/{uuid:entry_id}/hand/take", response=Hand)
def take_card(request: Request, entry_id: UUID, body: schemas.TakeCard) -> Any:
    entry, cards = entry_for(request.user, entry_id, moving=True), None if body.card is None else [body.card]
    return once(request, lambda: hand_json(moves.take(entry, request.user, body.move, cards, body.then_deal)))


@router.post("/entries/{uuid:entry_id}/hand/quote", response=TypedPrice)
def quote_words(request: Request, entry_id: UUID, body: schemas.Words) -> TypedPrice:
    """What writing these words would cost, or why it would be refused. It is free, and nothing is stored."""
    entry = entry_for(request.user, entry_id, moving=True)
    limit_rate(request, "quotes", 600)
    return hands.price_of_words(entry, body.text)


@router.post("/entries/{uuid:entry_id}/hand/write", response=Hand)
def write_words(request: Request, entry_id: UUID, body: schemas.WriteWords) -> Any:
    entry = entry_for(request.user, entry_id, moving=True)
    # `once` answers a repeated request as it did the first time, so a stale move is refused only inside it.
    priced = hands.quote_words(entry, body.text) if entry.line.move == body.move else None

    def act() -> dict[str, object]:
        if priced is None:
            raise moves.stale_move(entry)
        return hand_json(moves.write(entry, request.user, priced, body.then_deal))

    return once(request, act)
