import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from treadle.sdk import compute
from treadle.sdk.errors import Refused
from treadle.subprocesses import parsers

pytestmark = pytest.mark.database

ENDLESS = r"(a+)+$", "a" * 99 + "b"


def test_a_parser_that_needs_too_much_memory_is_refused_and_the_next_file_is_read():
    with pytest.raises(Refused, match="over 1 GB of memory"):
        compute.parse(bytearray, 2**30)
    with pytest.raises(Refused, match="over 1 GB of memory"):
        compute.parse(os.abort)
    assert compute.parse(len, b"abc") == 3


def test_a_parser_that_never_returns_to_python_is_stopped():
    with pytest.raises(Refused, match=r"over 0\.1 seconds"):
        compute.parse(re.match, *ENDLESS, seconds=0.1)


def test_a_small_file_that_is_slow_is_still_read(monkeypatch):
    monkeypatch.setattr(parsers, "QUICK_SECONDS", 0.001)
    assert compute.parse(sum, range(5_000_001)) == 12_500_002_500_000


def test_a_small_file_does_not_wait_behind_large_ones_and_the_line_has_an_end(tmp_path, monkeypatch):
    monkeypatch.setattr(parsers, "_slow_files", threading.Semaphore(2))
    pipes = [tmp_path / "first", tmp_path / "second"]
    large = bytes(parsers.QUICK_BYTES + 1)
    with ThreadPoolExecutor() as threads:
        for pipe in pipes:
            os.mkfifo(pipe)
        blocked = [threads.submit(compute.parse, "pathlib:Path.write_bytes", pipe, large) for pipe in pipes]
        with pipes[0].open("rb") as first, pipes[1].open("rb") as second:
            assert compute.parse(len, b"a,b\n1,2\n") == 8
            with pytest.raises(Refused, match="several large files"):
                compute.parse(len, large)
            assert first.read() == second.read() == large
    assert [each.result() for each in blocked] == [len(large)] * 2
