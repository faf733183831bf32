"""The host's calls."""

from uuid import UUID

from ninja import Router

from treadle.sdk.demos import Visit
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_party.access import PLUGIN, room_for
from treadle_party.rooms import rooms
from treadle_party.rooms.schemas import NewRoom, NewSettings, Nickname, RoomOut, SceneAt, Switch
from treadle_party.schemas import Stage
from treadle_party.screens.board import Board
from treadle_party.screens.stage import stage_of
from treadle_party.seats import seats

router = Router()


@router.post("/projects/{uuid:project_id}/rooms", response=RoomOut)
def open_room(request: Request, project_id: UUID, body: NewRoom) -> RoomOut:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    room = room_for(request.user, once(request, lambda: rooms.create(project, request.user, body.model).pk))
    return RoomOut(id=str(room.pk), code=room.code, url=room.get_absolute_url())


@router.get("/rooms/{uuid:room_id}", response=Stage)
def get_stage(request: Request, room_id: UUID) -> Stage:
    """The topic `stage:ID` sends `stage` when the room moves on, and between those `writer` and `turnout`."""
    return stage_of(Board(room_for(request.user, room_id)))


@router.put("/rooms/{uuid:room_id}/settings")
def change_settings(request: Request, room_id: UUID, body: NewSettings) -> None:
    rooms.change_settings(room_for(request.user, room_id), body)


@router.post("/rooms/{uuid:room_id}/start")
def start_party(request: Request, room_id: UUID) -> None:
    rooms.start(room_for(request.user, room_id), request.user, Visit(request, request.user, PLUGIN).spend)


@router.put("/rooms/{uuid:room_id}/paused")
def pause_party(request: Request, room_id: UUID, body: Switch) -> None:
    rooms.pause(room_for(request.user, room_id), body.on)


@router.post("/rooms/{uuid:room_id}/skip")
def skip_scene(request: Request, room_id: UUID, body: SceneAt) -> None:
    rooms.skip(room_for(request.user, room_id), body.round, body.position)


@router.put("/rooms/{uuid:room_id}/locked")
def lock_room(request: Request, room_id: UUID, body: Switch) -> None:
    rooms.lock(room_for(request.user, room_id), body.on)


@router.put("/rooms/{uuid:room_id}/players/{int:player}")
def rename_player(request: Request, room_id: UUID, player: int, body: Nickname) -> None:
    seats.rename(room_for(request.user, room_id), player, body.name)


@router.delete("/rooms/{uuid:room_id}/players/{int:player}")
def remove_player(request: Request, room_id: UUID, player: int) -> None:
    seats.remove(room_for(request.user, room_id), player)


@router.post("/rooms/{uuid:room_id}/close")
def close_room(request: Request, room_id: UUID) -> None:
    rooms.close(room_for(request.user, room_id))


@router.delete("/rooms/{uuid:room_id}")
def delete_room(request: Request, room_id: UUID) -> None:
    rooms.delete(room_for(request.user, room_id), request.user)
