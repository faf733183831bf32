from ninja import Router

from treadle_coiner.api import evolutions, gaps, searches, words

router = Router()
for part in (searches, words, gaps, evolutions):
    router.add_router("", part.router)
