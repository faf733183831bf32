"""The admin's test of a model: one small request and its result."""

import time

from treadle.accounts.models import User
from treadle.backends.engine.requests import Draw, Message, Stop
from treadle.catalogue.chat import chat
from treadle.catalogue.downloads import fetch_model
from treadle.catalogue.handles import embed
from treadle.catalogue.models import CatalogueModel
from treadle.errors import Refused
from treadle.jobs.kinds import JobKind
from treadle.jobs.models import Job, Lane
from treadle.jobs.queue import enqueue
from treadle.jobs.runs import Run
from treadle.text import storable

Kind = CatalogueModel.Kind
OPENING = "The weaver sat down at the loom and"
TOKENS = 16


def _test(run: Run) -> str:
    model = CatalogueModel.objects.get(pk=run.arguments["model"])
    fetch_model(model, run.report)
    run.report(None, f"Testing {model}")
    began = time.monotonic()
    if model.kind == Kind.CHAT:
        outcome = f"answered “{chat(model, [Message('user', 'Say hello.')], user=run.job.user, max_tokens=256).text}”"
    elif model.kind == Kind.LANGUAGE:
        handle = model.open(user=run.job.user)
        [draft] = handle.draw(Draw(handle.ids(OPENING, opening=True), seeds=[run.job.pk.bytes], stop=Stop(TOKENS)))
        outcome = f"wrote “{OPENING}{''.join(token.text for token in draft)}”"
    else:
        outcome = f"gave a vector of {embed(model.weights, [OPENING]).shape[1]:,} numbers"
    return storable(f"In {time.monotonic() - began:.1f} s, with any loading, it {outcome}")


test_job = JobKind("inference.test", _test, Lane.INTERACTIVE, seconds=3600)


def start_test(model: CatalogueModel, user: User) -> Job:
    if model.kind == Kind.CLIP:
        raise Refused("A CLIP model is run only by the plugin that uses it. Try it there.", 409)
    return enqueue(test_job, {"model": model.pk}, user=user)


def latest_tests(user: User) -> dict[int, Job]:
    """Someone's latest test of each model, by the model's id."""
    jobs = Job.objects.filter(user=user, kind=test_job.name).order_by("created_at")
    return {job.arguments["model"]: job for job in jobs}
