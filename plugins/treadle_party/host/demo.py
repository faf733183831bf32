"""“Host a game” on the home page. It needs no account."""

from pydantic import BaseModel

from treadle.sdk.demos import Allow, DefaultModel, Demo, Visit, demos
from treadle_party.rooms import rooms

START_COST = 90
"""In credits: about three rounds for a dozen players."""
ROOM_COST = 20
_FREE = [
    *(f"PUT rooms/*/{name}" for name in ("settings", "paused", "locked", "players/*")),
    *(f"POST rooms/*/{name}" for name in ("skip", "close")),
    "DELETE rooms/*/players/*",
    "DELETE rooms/*",
    # Anyone with a seat may make these calls, and that includes someone who happens to be a guest.
    *(f"POST seats/*/{name}" for name in ("take", "deal", "quote", "write", "vote")),
]


class DefaultModelOnly(BaseModel):
    model: DefaultModel = None


def _start(visit: Visit, text: str) -> str:
    """A host who has closed the stage's tab gets the same room back."""
    project = visit.sandbox()
    if existing := rooms.open_rooms(project):
        return existing[0].get_absolute_url()
    visit.spend(ROOM_COST)
    return rooms.create(project, visit.user).get_absolute_url()


demo = demos.offer(
    Demo(
        title="Party",
        summary="Put this screen on a projector. Everyone joins with a phone, and steers the model for points.",
        button="Host a game",
        start=_start,
        link=("Join with a code", "party:join"),
        allows=(
            Allow("POST projects/*/rooms", ROOM_COST, DefaultModelOnly),
            Allow("POST rooms/*/start", START_COST),
            *map(Allow, _FREE),
        ),
    )
)
