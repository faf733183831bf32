import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.support.site import eventually
from tests.support.tiny_model import save_tiny_model
from treadle import config
from treadle.backends.engine import model_pool
from treadle.backends.engine.memory import MB
from treadle.backends.engine.model_pool import ModelPool
from treadle.backends.engine.prefix_cache import PrefixCache
from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights
from treadle.subprocesses.child import Child, Crashed


def states_of(tokens):
    """A stand-in for keys and values: each token's state is its whole prefix, read as a number."""
    return torch.tensor([[int("".join(map(str, tokens[: end + 1])))] for end in range(len(tokens))])


@given(st.lists(st.lists(st.integers(1, 2), min_size=1, max_size=8), max_size=20), st.integers(0, 40))
def test_the_cache_returns_what_was_written_stores_it_once_and_keeps_its_cap(texts, cap):
    cache, unlimited = PrefixCache(cap * 8), PrefixCache(10**6)
    for tokens in texts:
        found = torch.zeros(len(tokens), 1, dtype=torch.int64)
        length = cache.read(tokens, found)
        assert torch.equal(found[:length], states_of(tokens)[:length])
        for each in cache, unlimited:
            each.write(tokens, states_of(tokens), list(range(len(tokens))))
        assert cache.bytes <= cap * 8
        assert cache.read(tokens, found) >= (len(tokens) if len(tokens) <= cap else cap // 2)
    assert unlimited.bytes == 8 * len({tuple(tokens[: end + 1]) for tokens in texts for end in range(len(tokens))})


def test_a_text_larger_than_the_cache_leaves_half_of_it_alone():
    cache, found = PrefixCache(10 * 8), torch.zeros(12, 1, dtype=torch.int64)
    for tokens in [1] * 5, [2] * 12:
        cache.write(tokens, states_of(tokens), list(range(len(tokens))))
    assert (cache.read([1] * 5, found), cache.read([2] * 12, found)) == (5, 5)


def test_a_busy_model_takes_no_new_requests_once_it_must_make_room(tiny_weights, tmp_path):
    pool, other = ModelPool(cap_bytes=15 * MB, cache_bytes=10 * MB), save_tiny_model(tmp_path)

    def use(weights):
        with pool.using(weights) as engine:
            return engine

    with ThreadPoolExecutor(2) as threads:
        with pool.using(tiny_weights) as busy:
            network = weakref.ref(busy.network)
            waiting = threads.submit(use, other)
            assert eventually(lambda: not pool.loaded)
            later = threads.submit(use, tiny_weights)
            assert not waiting.done()
        assert waiting.result() is not busy
        assert later.result() is not busy
    assert network() is None


def test_a_load_gives_up_on_a_model_that_stays_busy(tiny_weights, tmp_path, monkeypatch):
    monkeypatch.setattr(model_pool, "WAIT_SECONDS", 0)
    pool = ModelPool(cap_bytes=15 * MB, cache_bytes=10 * MB)
    with pool.using(tiny_weights), pytest.raises(Refused, match="no memory"), pool.using(save_tiny_model(tmp_path)):
        pass
    assert list(pool.loaded) == [tiny_weights]


def test_the_default_cap_is_half_of_a_containers_limit(tmp_path, monkeypatch):
    monkeypatch.delenv("TREADLE_MODEL_MEMORY_MB", raising=False)
    monkeypatch.setattr(config, "CGROUP_MEMORY_LIMITS", [limit := tmp_path / "memory.max"])
    unlimited = config.model_memory_mb()
    for text, expected in ("max\n", unlimited), (f"{600 * MB}\n", 300):
        limit.write_text(text)
        assert config.model_memory_mb() == expected


def test_the_least_recently_used_model_makes_room(tmp_path):
    first, second, third = (save_tiny_model(tmp_path / name) for name in "abc")
    pool = ModelPool(cap_bytes=25 * MB, cache_bytes=10 * MB)
    for weights in first, second, first, third:
        with pool.using(weights):
            pass
    assert list(pool.loaded) == [first, third]


def test_a_model_over_the_cap_is_refused(tiny_weights):
    with pytest.raises(Refused, match="TREADLE_MODEL_MEMORY_MB"), ModelPool(MB, MB).using(tiny_weights):
        pass


def test_a_broken_or_missing_folder_is_named_without_its_path(tmp_path):
    broken, missing = save_tiny_model(tmp_path / "broken"), Weights(str(tmp_path / "missing"))
    (tmp_path / "broken" / "config.json").write_text("{")
    for weights, message in (broken, "^broken could not be loaded"), (missing, "model missing is gone"):
        with pytest.raises(Refused, match=message) as refusal, ModelPool(99 * MB, MB).using(weights):
            pass
        assert str(tmp_path) not in str(refusal.value)


def test_a_child_that_dies_says_so_and_starts_again():
    child = Child("model")
    first = child.call("os:getpid")
    with pytest.raises(Crashed, match="The model process stopped"):
        child.call("os:_exit", 1)
    assert child.call("os:getpid") not in (first, os.getpid())
    child.kill()
