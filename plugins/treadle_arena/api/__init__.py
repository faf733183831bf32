from ninja import Router

from treadle_arena.api import agents, games, tournaments

router = Router()
for part in agents, tournaments, games:
    router.add_router("", part.router)
