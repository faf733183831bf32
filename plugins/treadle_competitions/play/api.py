from typing import Any
from uuid import UUID

from ninja import Query, Router

from treadle.sdk.jobs import once
from treadle.sdk.live import present
from treadle.sdk.people import Request, limit_rate
from treadle_competitions.access import competition_for, entry_for
from treadle_competitions.play import moves, open_rules, practice, quotes, schemas
from treadle_competitions.play.desks import desk_json
from treadle_competitions.play.schemas import Desk
from treadle_competitions.schemas import Url
from treadle_competitions.science import rules
from treadle_competitions.science.rules import Decision
from treadle_competitions.topics import entry_topic

router = Router()


@router.post("/{uuid:competition_id}/practice", response=Url)
def practise(request: Request, competition_id: UUID) -> Url:
    competition = competition_for(request.user, competition_id, "take part")
    limit_rate(request, "practice rounds", 10)
    return Url(url=practice.practise(competition, request.user).get_absolute_url())


@router.get("/entries/{uuid:entry_id}", response=Desk)
def get_desk(request: Request, entry_id: UUID) -> Any:
    """Changes are pushed on the topic `entry:ID`, as `desk` and `growth` events."""
    return desk_json(entry_for(request.user, entry_id))


@router.get("/entries/{uuid:entry_id}/present", response=list[str])
def get_present(request: Request, entry_id: UUID) -> list[str]:
    return present(entry_topic.name(entry_for(request.user, entry_id).pk))


@router.post("/entries/{uuid:entry_id}/draw", response=Desk)
def draw(request: Request, entry_id: UUID, body: schemas.NewDraw) -> Any:
    """Declare a draw. It cannot be cancelled."""
    entry = entry_for(request.user, entry_id, moving=True)
    return once(request, lambda: desk_json(moves.draw(entry, request.user, body.move, body.declaration())))


@router.post("/entries/{uuid:entry_id}/draw-quote", response=schemas.DrawQuote)
def quote_draw(request: Request, entry_id: UUID, body: schemas.NewDraw) -> schemas.DrawQuote:
    """What this draw would hold, or why it would be refused. It is free, and nothing is stored."""
    return quotes.quote_draw(entry_for(request.user, entry_id, moving=True), body.declaration())


@router.post("/entries/{uuid:entry_id}/decide", response=Desk)
def decide(request: Request, entry_id: UUID, body: schemas.Choice) -> Any:
    """Settle the open draw. Drafts and cuts are numbered from 0."""
    entry, decision = entry_for(request.user, entry_id, moving=True), Decision(**body.model_dump(exclude={"move"}))
    return once(request, lambda: desk_json(moves.decide(entry, request.user, body.move, decision)))


@router.post("/entries/{uuid:entry_id}/finish", response=Desk)
def finish(request: Request, entry_id: UUID, body: schemas.Move) -> Any:
    """Let the model finish, at no cost."""
    entry = entry_for(request.user, entry_id, moving=True)
    return once(request, lambda: desk_json(moves.finish(entry, request.user, body.move)))


@router.post("/entries/{uuid:entry_id}/likes", response=Desk)
def like(request: Request, entry_id: UUID, body: schemas.Likes) -> Any:
    return desk_json(moves.like(entry_for(request.user, entry_id, moving=True), request.user, body.move, body.drafts))


@router.post("/entries/{uuid:entry_id}/quote", response=schemas.QuoteOut)
def quote(request: Request, entry_id: UUID, body: schemas.TypedText) -> schemas.QuoteOut:
    """The price of writing this, and the likeliest ways to go on. It is free, and nothing is stored."""
    entry = entry_for(request.user, entry_id, moving=True)
    limit_rate(request, "quotes", 600)
    priced = quotes.quote(entry, body.text) if body.text.strip(" ") else None
    return schemas.QuoteOut(
        move=entry.line.move,
        price=priced.price if priced else 0,
        text=rules.text_of(priced.pieces) if priced else "",
        ends_entry=bool(priced and priced.ends_entry),
        obstacle=quotes.obstacle_to_writing(entry, priced) if priced else "",
        suggestions=quotes.suggest(entry, body.text) if entry.autocomplete else [],
    )


@router.post("/entries/{uuid:entry_id}/write", response=Desk)
def write(request: Request, entry_id: UUID, body: schemas.NewText) -> Any:
    entry = entry_for(request.user, entry_id, moving=True)
    # `once` answers a repeated request as it did the first time, so a stale move is refused only inside it.
    priced = quotes.quote(entry, body.text) if entry.line.move == body.move else None

    def act() -> dict[str, object]:
        if priced is None:
            raise moves.stale_move(entry)
        return desk_json(moves.write(entry, request.user, priced))

    return once(request, act)


@router.get("/entries/{uuid:entry_id}/path", response=open_rules.Fitness)
def get_fitness(request: Request, entry_id: UUID, query: Query[schemas.Path]) -> open_rules.Fitness:
    """Under open rules, whether the path that ends at this node could be handed in."""
    return open_rules.fitness_of(entry_for(request.user, entry_id), query.node)


@router.post("/entries/{uuid:entry_id}/path", response=Desk)
def hand_in(request: Request, entry_id: UUID, body: schemas.Path) -> Any:
    """Under open rules, hand in the path of your team's loom that ends at this node."""
    entry = entry_for(request.user, entry_id, moving=True)
    return once(request, lambda: desk_json(open_rules.hand_in(entry, request.user, body.node)))
