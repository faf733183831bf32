"""What a host does with a room."""

import secrets
from collections.abc import Callable
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from treadle.sdk.catalogue import find_model
from treadle.sdk.errors import Refused
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle.sdk.revisions import check_revision
from treadle_competitions.sdk import entries
from treadle_party.access import EXPIRED, PLUGIN
from treadle_party.models import IDLE_LIFE, Party, Room, Story
from treadle_party.play import clock, script
from treadle_party.play.rounds import MOST_STORIES
from treadle_party.play.state import RoundState, locked, playing, present
from treadle_party.rooms.schemas import NewSettings
from treadle_party.science.prompts import parse_own
from treadle_party.screens.events import publish_room
from treadle_party.seats.seats import fill_with_bots

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""No vowels, so that a code spells nothing."""
CODE_LENGTH = 5
MOST_OPEN_ROOMS = 5


def open_rooms(project: Project) -> list[Room]:
    return list(Room.objects.filter(project=project, expires_at__gt=timezone.now()).order_by("-created_at"))


@transaction.atomic
def create(project: Project, user: User, model_name: str = "") -> Room:
    model = find_model(model_name or None)
    if not model.is_local:
        raise Refused(entries.NEEDS_LOCAL_MODEL)
    if len(open_rooms(project)) >= MOST_OPEN_ROOMS:
        raise Refused(f"This project already has {MOST_OPEN_ROOMS} open rooms. Close one first.", 409)
    Room.objects.filter(expires_at__lte=timezone.now()).exclude(code="").update(code="")
    room = Room(project=project, created_by=user, model=model, key=secrets.token_urlsafe(6))
    room.expires_at = timezone.now() + IDLE_LIFE
    while not room.code:
        room.code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        try:
            with transaction.atomic():
                room.save()
        except IntegrityError:
            room.code = ""
    log_activity(project, user, "opened a party room")
    record_usage(user, PLUGIN, "room", project=project)
    return room


def change_settings(room: Room, wanted: NewSettings) -> None:
    """The games and the bots take effect at the next Start, teams and prompts at the next round, and the rest now."""
    parse_own(wanted.own_prompts)
    with locked(room.pk) as room:
        check_revision(wanted.revision, room.settings_revision)
        for name, value in wanted.model_dump(exclude={"revision"}).items():
            setattr(room, name, value)
        publish_room(room)


def lock(room: Room, wanted: bool) -> None:
    with locked(room.pk) as room:
        room.locked = wanted
        publish_room(room, only=[])


def start(room: Room, user: User, charge: Callable[[float], None]) -> None:
    """Start, and Play again. Pressing it twice starts one party. `charge` takes a credit for each story."""
    with locked(room.pk) as room:
        if room.expired:
            raise Refused(f"{EXPIRED} Host a new game.", 409)
        if playing(room):
            return
        if all(seat.is_bot for seat in present(room)):
            raise Refused("Nobody has joined yet. Scan the code, or choose “Play on this computer”.", 409)
        kind = "replay" if room.state == Room.State.PODIUM else "start"
        _delete_warm_ups(room)
        room.seats.update(away=False)
        fill_with_bots(room)
        charge(len(room.games) * min(len(present(room)), MOST_STORIES))
        script.begin_round(room, Party.objects.create(room=room, games=room.games), 1)
        clock.start(room)
        record_usage(user, PLUGIN, kind, project=room.project)
        publish_room(room)


def pause(room: Room, wanted: bool) -> None:
    with locked(room.pk) as room:
        if not playing(room) or room.paused == wanted:
            return
        if wanted:
            room.ticked_at = timezone.now()
        else:
            clock.give_back_time(room)
            clock.start(room)
        room.paused = wanted
        publish_room(room)


def skip(room: Room, round_id: int, position: int) -> None:
    """End the scene that the host was looking at, unless it has already ended."""
    with locked(room.pk) as room:
        if (round_ := playing(room)) and (round_.pk, round_.position) == (round_id, position):
            if script.is_waiting_for_model(state := RoundState(room, round_)):
                return  # Going on now would throw stories away.
            script.advance(state)
            room.paused = False
            clock.start(room)
            publish_room(room)


def close(room: Room) -> None:
    """Its code and seats stop working. Its recaps stay."""
    with locked(room.pk) as room:
        _delete_warm_ups(room)
        room.expires_at, room.code = timezone.now(), ""
        publish_room(room, only=[])
        recheck_access()


def delete(room: Room, user: User) -> None:
    with locked(room.pk) as room:
        _delete_warm_ups(room)
        entries.delete(_entry_ids(room))
        log_activity(room.project, user, "deleted a party room")
        room.delete()
        recheck_access()


def move_to(project: Project, room: Room) -> None:
    _delete_warm_ups(room)
    entries.move_to(project, _entry_ids(room))
    Room.objects.filter(pk=room.pk).update(project=project)


def _entry_ids(room: Room) -> list[UUID]:
    return list(Story.objects.filter(round__party__room=room).values_list("entry", flat=True))


def _delete_warm_ups(room: Room) -> None:
    entries.delete(room.seats.exclude(warm_up=None).values_list("warm_up", flat=True))
