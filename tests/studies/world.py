from tests.support.world import SECRET, World
from treadle_studies.models import Study


def populate(project, owner):
    design = {"title": SECRET, "models": ["tiny"], "standard": SECRET, "judged_by": "curator"}
    study = owner.post(f"studies/projects/{project.pk}/studies", design)["id"]
    owner.post(f"studies/{study}/seats", {})
    owner.post(f"studies/{study}/publication")
    taken_back = Study.objects.get(pk=study).public_id
    owner.delete(f"studies/{study}/publication")
    return World(
        parameters={
            "study_id": study,
            "public_id": taken_back,
            "attempt_id": owner.get(f"studies/{study}/work")["attempt"],
            "competition_id": owner.post(f"competitions/projects/{project.pk}/competitions", {"title": SECRET})["id"],
        },
        topics=[f"study:{study}"],
        members={"studies/", "api/v1/studies/me"},
    )
