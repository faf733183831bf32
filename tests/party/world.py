from tests.support.world import SECRET, World
from treadle_party.models import Party, Room


def populate(project, owner):
    room = owner.post(f"party/projects/{project.pk}/rooms", {})["id"]
    owner.put(f"party/rooms/{room}/settings", {"own_prompts": SECRET})
    unfinished = Party.objects.create(room=Room.objects.get(pk=room), games=["story"])
    # A seat's id is its secret, so an outsider can only guess one.
    return World(
        parameters={"room_id": room, "seat_id": room, "party_id": unfinished.pk, "player": 1, "number": 1},
        topics=[f"stage:{room}", f"seat:{room}"],
        public={"party/", "party/play/", "party/keep/"},
        members={"party/mine/"},
        bodies={"party/": {"code": unfinished.room.code, "name": "Wren"}},
    )
