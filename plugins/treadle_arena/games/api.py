from uuid import UUID

from ninja import Router

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_arena.access import game_for
from treadle_arena.agents import roster
from treadle_arena.games import lobby, moves, records, schemas
from treadle_arena.games.game_view import GameView, view_of
from treadle_arena.games.turns import Seat
from treadle_arena.models import Game, Version

router = Router()


@router.post("/projects/{uuid:project_id}/games", response=GameView)
def open_game(request: Request, project_id: UUID, body: schemas.NewGame) -> GameView:
    """In the mode "twins" this joins a waiting game if one fits."""
    project, user = project_for(request.user, project_id, Role.EDITOR, "arena"), request.user

    def chosen(seat: str) -> Version:
        if not (agent := getattr(body, seat)):
            raise Refused(f"This kind of game needs an agent as its {seat}.")
        return roster.current(project, user, agent)

    def act() -> Game:
        if body.mode == Game.Mode.IMITATE:
            target = chosen("target") if body.target else roster.default_agent(project, user)
            return lobby.imitate(project, user, target, body.turns)
        if body.mode == Game.Mode.REFEREE:
            return lobby.referee(project, user, chosen("imitator"), chosen("target"), body.turns)
        return lobby.seek(project, user, body.seat, chosen("imitator"), body.turns)

    return get_game(request, once(request, lambda: act().pk))


@router.get("/games/{uuid:game_id}", response=GameView)
def get_game(request: Request, game_id: UUID) -> GameView:
    """The game from your seat. The topic `game:ID` sends `change` when there is more."""
    return view_of(game_for(request.user, game_id), request.user)


@router.post("/games/{uuid:game_id}/join", response=GameView)
def join_game(request: Request, game_id: UUID) -> GameView:
    game = game_for(request.user, game_id, Role.EDITOR)
    return get_game(request, once(request, lambda: lobby.join(game, request.user).pk))


@router.post("/games/{uuid:game_id}/messages", response=GameView)
def send_message(request: Request, game_id: UUID, body: schemas.NewMessage) -> GameView:
    game = game_for(request.user, game_id, Role.EDITOR)
    once(request, lambda: moves.say(game, request.user, body.text))
    return get_game(request, game_id)


@router.post("/games/{uuid:game_id}/guess", response=GameView)
def give_verdict(request: Request, game_id: UUID, body: schemas.NewGuess) -> GameView:
    game = game_for(request.user, game_id, Role.EDITOR)
    once(request, lambda: moves.guess(game, request.user, body.arm))
    return get_game(request, game_id)


@router.post("/games/{uuid:game_id}/leave", response=GameView)
def leave_game(request: Request, game_id: UUID) -> GameView:
    moves.leave(game_for(request.user, game_id), request.user)
    return get_game(request, game_id)


@router.get("/projects/{uuid:project_id}/record", response=dict[Seat, records.Tally])
def get_record(request: Request, project_id: UUID) -> dict[Seat, records.Tally]:
    """Your finished games, by seat."""
    return records.personal_record(project_for(request.user, project_id, plugin="arena"), request.user)


@router.get("/projects/{uuid:project_id}/claims", response=list[records.Claim])
def list_claims(request: Request, project_id: UUID) -> list[records.Claim]:
    """Who can pass as whom, tested on everyone's games in the project."""
    return records.claims(records.begun_in(project_for(request.user, project_id, plugin="arena")))
