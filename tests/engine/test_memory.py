import os

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tiny_model import save_tiny_model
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
        assert len(tokens) > cap or cache.read(tokens, found) == len(tokens)
    assert unlimited.bytes == 8 * len({tuple(tokens[: end + 1]) for tokens in texts for end in range(len(tokens))})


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
