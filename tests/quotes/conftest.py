import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.people import run_jobs
from treadle.catalogue.models import CatalogueModel
from treadle.jobs import queue, runner
from treadle.sdk.jobs import Job
from treadle.subprocesses import compute

TOPICS = {
    "Cook": ["soup", "bread", "onions", "butter", "stew"],
    "Sailor": ["anchor", "mast", "harbour", "sails", "ship"],
    "<b>Stargazer</b>": ["comet", "planets", "telescope", "moon", "galaxy"],
}
FRAMES = ["Look at the {}!", "I was thinking about the {} all day.", "Who has seen the {}?", "The {}, at last."]
ROWS = [(frame.format(word), label) for label, words in TOPICS.items() for word in words for frame in FRAMES]


def as_csv(rows, header=("text", "label"), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([header, *rows] if header else rows)
    return file.getvalue()


def upload(person, path, content, status=200, **fields):
    contents = content if isinstance(content, list) else [content]
    file = [SimpleUploadedFile("crew.csv", each.encode() if isinstance(each, str) else each) for each in contents]
    response = person.client.post(f"/api/v1/{path}", {"file": file, **fields})
    assert response.status_code == status, response.content
    return response.json()


def table_at(response):
    assert response.status_code == 200
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def train_only():
    """Run the jobs, but not the background study."""
    while job := queue.claim("batch"):
        if job.kind == "quotes.study":
            queue.end(job, Job.State.CANCELLED)
        else:
            runner.perform(job)


@pytest.fixture(autouse=True)
def one_computing_process(monkeypatch):
    """Loading torch once saves time, and a low-priority process starves on a busy machine."""
    for pool in "long", "batch":
        monkeypatch.setitem(compute._pools, pool, compute._pools["short"])


@pytest.fixture
def tiny_gpt2(install, tiny_weights):
    CatalogueModel.objects.filter(name="gpt2").update(source=tiny_weights.source, revision="")


@pytest.fixture
def make(owner, project, tiny_gpt2):
    """Makes and trains a classifier, and gives its path in the API."""

    def made(rows=ROWS, study=False):
        classifier = upload(owner, f"quotes/projects/{project.pk}/classifiers", as_csv(rows))
        run_jobs() if study else train_only()
        return f"quotes/classifiers/{classifier['id']}"

    return made
