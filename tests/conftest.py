import gc
import os
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

pytest_plugins = [
    "tests.support.dice",
    "tests.support.models",
    "tests.support.people",
    "tests.support.site",
    "tests.support.browser",
    "tests.support.endpoints",
    "tests.support.postgres",
]

# A test that uses one of these fixtures gets its marker. The others are marked by hand.
MARKERS = {"chromium": "browser", "smollm": "model", "postgres": "service", "llama_server": "service"}
COSTS = {"service": 200, "slow": 50, "model": 50, "browser": 50}
"""Roughly how long a test with each marker takes, where a quick one takes 1."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# Hypothesis also draws on the literals of whatever modules are loaded, which would make examples depend on test order.
providers._get_local_constants = providers.Constants


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test fails in CI: {report.longrepr}"
    return report


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk all that was imported.


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in MARKERS.keys() & item.fixturenames:
            item.add_marker(MARKERS[fixture])
    result = yield  # `-m` chooses tests here, and pytest-django puts those with no database last.
    # Files with the longest tests go first, so that no process is left with one at the end.
    costs = Counter()
    for item in items:
        costs[item.path] += max([1, *(COSTS.get(marker.name, 1) for marker in item.iter_markers())])
    items.sort(key=lambda item: (-costs[item.path], item.path))
    return result
