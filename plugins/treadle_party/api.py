from ninja import Router

from treadle_party.play.api import router as play
from treadle_party.recap.api import router as recap
from treadle_party.rooms.api import router as rooms

router = Router()
for feature in (rooms, play, recap):
    router.add_router("", feature)
