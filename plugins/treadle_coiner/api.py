from ninja import Router

from treadle_coiner.evolutions import api as evolutions
from treadle_coiner.game import api as game
from treadle_coiner.gaps import api as gaps
from treadle_coiner.lexicon import api as lexicon
from treadle_coiner.searches import api as searches

router = Router()
for feature in searches, lexicon, game, gaps, evolutions:
    router.add_router("", feature.router)
