"""Calls to a worker's models over HTTP, with both ends in this process."""

import threading

import httpx
import numpy as np
import pytest

from tests.support.programs import free_port
from tests.support.site import eventually
from treadle.analytics.models import Worker
from treadle.catalogue import model_process
from treadle.catalogue.handles import loaded_models
from treadle.errors import Refused
from treadle.operations.cluster import affinity, model_api, model_server, router
from treadle.sdk.language import Draw, Message, Peek, Sampler, Score, Stop
from treadle.subprocesses.interrupts import Stopped, checkpoint, interrupted_by


def listed(name, address="", lanes=("interactive", "batch"), sources=()):
    return Worker(name=name, address=address or name, lanes=lanes, sources=sources)


@pytest.fixture
def remote():
    """A router that lists a worker which has died, and one which answers."""
    with model_server.serving_models("127.0.0.1", 0) as address:
        remote = router.ClusterRouter()
        remote.workers = [listed("dead", f"http://127.0.0.1:{free_port()}"), listed("alive", address, ["batch"])]
        yield remote


def test_every_call_gives_what_it_gives_locally(remote, tiny, monkeypatch):
    context = tiny.ids(text := "one\u2028two\x85 ✓\n", opening=True)
    calls = [
        tiny.facts,
        lambda: tiny.encode(text),
        lambda: tiny.decode(list(np.array(context))),
        lambda: tiny.chat_context([Message("user", text)]),
        lambda: tiny.score(Score(context, [0, 5], Sampler(mask_end=True), 2, moments=True, seed=b"\xff\x00")),
        lambda: tiny.peek(Peek(context, [[], [7]], top=3)),
        lambda: tiny.draw(Draw(context, [b"\xfe", b""], Stop(6, ("x",)), alternatives=2)),
        lambda: [status["weights"] for status in loaded_models()],
    ]

    def answers():
        tiny.unload()  # A warm cache changes the last digits.
        return [call() for call in calls]

    local = answers()
    monkeypatch.setattr(model_process, "router", remote)
    assert repr(answers()) == repr(local)
    with pytest.raises(Refused, match="context cannot be empty"):
        tiny.score(Score([], [1]))


def test_a_caller_that_gives_up_cancels_the_work(remote, tiny, monkeypatch):
    started, ended = threading.Event(), threading.Event()

    def endless(*call):
        started.set()
        try:
            while not ended.wait(0.01):
                checkpoint()
            yield
        finally:
            ended.set()

    def give_up():
        if started.is_set():
            raise Stopped

    monkeypatch.setattr(model_server, "run_here", endless)
    with pytest.raises(Stopped), interrupted_by(give_up):
        next(remote.stream("facts", tiny.weights))
    eventually(ended.is_set)


def test_a_worker_answers_only_its_own_install_and_only_model_calls(remote, tiny, monkeypatch):
    address = remote.workers[1].address
    assert httpx.post(f"{address}/status", headers={"Authorization": "Bearer wrong"}).status_code == 403
    assert httpx.post(f"{address}/other", headers={"Authorization": model_api.authorization()}).status_code == 404
    del remote.workers[1]
    monkeypatch.setattr(router, "PATIENCE_SECONDS", 0)
    with pytest.raises(Refused, match="No worker answered"):
        next(remote.stream("facts", tiny.weights))


def test_keys_spread_over_the_interactive_workers_and_stay_put_when_another_leaves():
    choosing = router.ClusterRouter("batch")

    def chosen(source="model"):
        names = []
        for key in range(300):
            token = affinity.key.set(str(key))
            names.append(choosing._ranked(source)[0].name)
            affinity.key.reset(token)
        return names

    choosing.workers = [*map(listed, "abc"), listed("batch", lanes=["batch"]), listed("special", sources=["large"])]
    before = chosen()
    assert set(before) == set("abc") and min(map(before.count, "abc")) > 70
    assert set(chosen("large")) == {"special"}
    assert choosing._ranked("model")[0].name == "batch"  # With no key, a worker uses its own models.
    del choosing.workers[0]
    assert all(old in ("a", new) for old, new in zip(before, chosen(), strict=True))
