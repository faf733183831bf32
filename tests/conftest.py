import os
import re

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
]

DATABASE_TESTS = re.compile(
    r"tests/(accounts|analytics|jobs|live|operations|projects|competitions/test_moves|curation/test_(labels|writing))"
    r"|simultaneous|at_once|\brac(e|ing)|_rac(e|ing)|socket|spending|cap_|no_topic|\[outsider\]"
)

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


def pytest_addoption(parser):
    parser.addoption("--database-tests", action="store_true", help="only the quick database, race and socket tests")


def pytest_collection_modifyitems(config, items):
    items.sort(key=lambda item: "/operations/" not in item.nodeid)  # The longest go first, so that none is left over.
    if config.getoption("--database-tests"):
        slow = {"chromium", "llama_server", "postgres", "smollm"}
        items[:] = [
            item
            for item in items
            if "install" in item.fixturenames
            and not slow & set(item.fixturenames)
            and DATABASE_TESTS.search(item.nodeid)
        ]
