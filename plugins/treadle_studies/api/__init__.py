from ninja import Router

from treadle_studies.api import researching, taking_part

router = Router()
for part in (researching, taking_part):
    router.add_router("", part.router)
