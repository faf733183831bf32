from tests.coiner.conftest import add_word
from tests.support.world import SECRET, World
from treadle_coiner.models import JPEG_URL, Gap, Search


def populate(project, owner):
    base = f"coiner/projects/{project.pk}"
    search = owner.post(f"{base}/searches", {"meaning": SECRET})["id"]
    Search.objects.update(picture=JPEG_URL + SECRET)
    words = [add_word(project, owner, word, definition=SECRET).pk for word in ("hushment", "secrance")]
    survey = owner.post(f"{base}/surveys", {})["id"]
    gap = Gap.objects.create(
        project=project, survey_id=survey, words=[SECRET, "hush", "veil", "quiet"], distance=0.3, x=0, y=0, state="kept"
    )
    evolution = owner.post(f"{base}/evolutions", {"words": words})["id"]
    return World(
        parameters={"search_id": search, "word_id": words[0], "gap_id": gap.pk, "evolution_id": evolution},
        topics=[f"coiner:{project.pk}", f"coining:{search}", f"evolution:{evolution}"],
    )
