from ninja import Router

router = Router()
for feature in "trees", "drafts", "edits", "predictions", "labels", "nodes", "world", "files", "pieces":
    router.add_router("", f"treadle_curation.{feature}.api.router")
