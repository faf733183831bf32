from ninja import Router

from treadle_arena.agents import api as agents
from treadle_arena.games import api as games
from treadle_arena.prompts import api as prompts
from treadle_arena.tournaments import api as tournaments

router = Router()
for feature in agents, prompts, tournaments, games:
    router.add_router("", feature.router)
