"""A study driven through its API."""

import csv
import io

from tests.competitions.contest import Desk
from tests.support.people import Person, run_jobs
from treadle.catalogue.models import CatalogueModel

MODELS = ["wren-small", "heron-large"]
TASK = {"category": "Tales", "brief": "Go on.", "prompt": "It was a dark night"}


def likelihood():
    return f"competitions.likelihood:{CatalogueModel.objects.get(name='tiny').pk}"


class Lab:
    def __init__(self, owner, study_id):
        self.owner, self.id = owner, study_id
        self.path, self.url = f"studies/{study_id}", f"/studies/study/{study_id}/"

    @classmethod
    def start(cls, owner, project, jobs=True, **design):
        usual = {"title": "Blind", "models": MODELS, "tasks": [TASK], "length": 8, "judged_by": "curator", "seed": "s"}
        lab = cls(owner, owner.post(f"studies/projects/{project.pk}/studies", usual | design)["id"])
        if jobs:
            run_jobs()
        return lab

    def link(self, role="curator"):
        return self.owner.post(f"{self.path}/links", {"role": role})["url"].removeprefix("http://testserver")

    def admit(self, name, role="curator"):
        person = Person(name, kind="player")
        assert person.client.post(self.link(role)).status_code == 302
        return person

    def begin(self, person):
        work = person.post(f"{self.path}/work")
        desk = Desk(person, work["entry"])
        desk.attempt = f"studies/attempts/{work['attempt']}"
        return desk

    def piece(self, person, ending, drafts=4):
        """One choice among `drafts`, and then the model finishes unless the piece is given up."""
        desk = self.begin(person)
        desk.draw(drafts=drafts, length=4)
        desk.accept(0)
        if ending != "give up" and not desk.state["ended"]:
            desk.move("finish")
            run_jobs()
        return person.post(f"{desk.attempt}/end", {"ending": ending})

    @property
    def results(self):
        return self.owner.get(f"{self.path}/overview")["results"]

    @property
    def document(self):
        return self.owner.get(f"{self.path}/export?to=json")

    @property
    def table(self):
        return list(
            csv.DictReader(io.StringIO(self.owner.page(f"/api/v1/{self.path}/export").lstrip("\ufeff"), newline=""))
        )
