from ninja import Router

from treadle_curation.api import files, nodes, pieces, text, trees

router = Router()
for module in (trees, text, nodes, files, pieces):
    router.add_router("", module.router)
