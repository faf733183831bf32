from dataclasses import asdict
from functools import cache

import numpy as np
from django.core.files.base import ContentFile

from tests.quotes.conftest import upload
from tests.support.world import SECRET, World
from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_quotes.models import Batch, Quote, Upload, Version
from treadle_quotes.science.corpus import corpus_of, unit
from treadle_quotes.science.learner import learn
from treadle_quotes.science.model_file import dumps
from treadle_quotes.science.records import Method

LABELS = [SECRET, "Other"]


@cache
def model():
    """A real one, but learnt from random vectors, which need no encoder."""
    encoder, quotes = named("all-MiniLM-L6-v2"), [(row, f"{SECRET} {row}", LABELS[row % 2]) for row in range(12)]
    vectors = unit(np.random.default_rng(0).normal(size=(12, 384)).astype(np.float32))
    return finish(learn(corpus_of(quotes, vectors), Method("auto", encoder.source, encoder.revision)))


def populate(project, owner):
    classifier = upload(owner, f"quotes/projects/{project.pk}/classifiers", f"text,label\n{SECRET},{SECRET}")["id"]
    learnt = {"method": asdict(model().method), "recipe": asdict(model().recipe), "labels": LABELS, "queue": []}
    file = ContentFile(dumps(model()), "model")
    Version.objects.create(classifier_id=classifier, number=1, rows=1, kept=True, file=file, **learnt)
    batch = Batch.objects.create(classifier_id=classifier, name=SECRET)
    parameters = {"classifier_id": classifier, "number": 1, "batch_id": batch.pk}
    counts = {"revision": 0, "added": 0, "relabelled": 0, "former_labels": []}
    parameters["upload_id"] = Upload.objects.create(classifier_id=classifier, name=SECRET, **counts).pk
    parameters["quote_id"] = Quote.objects.create(classifier_id=classifier, text=SECRET, label="Other").pk
    return World(parameters=parameters, topics=[f"classifier:{classifier}"])
