from ninja import Router

from treadle_competitions.api import joining, judging, organising, playing, watching

router = Router()
for part in (organising, joining, playing, judging, watching):
    router.add_router("", part.router)
