"""Chromium, through Playwright. A console error or a serious accessibility fault fails the test."""

import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.site import PATIENCE

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip("Browser tests need Chromium on the PATH, or its path in CHROMIUM.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser of its own. Options are those of Playwright's `new_context`."""
    contexts, errors = [], []

    def note(message):
        # Refusals and dropped connections are logged by the browser itself, and tests cause them on purpose.
        if message.type == "error" and not any(
            word in message.text for word in ("status of 4", "net::ERR", "WebSocket")
        ):
            errors.append(message.text)

    def open_page(**options):
        contexts.append(context := chromium.new_context(**{"viewport": {"width": 1360, "height": 900}, **options}))
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def browse(site, new_page):
    """Opens `path` as a person."""

    def open_as(person, path, **options):
        page = new_page(base_url=site, **options)
        if cookie := person.client.cookies.get(settings.SESSION_COOKIE_NAME):
            page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])
        page.goto(path)
        return page

    return open_as


def inspect(page, name):
    """Check a page as it stands. With SCREENSHOTS=FOLDER, also save it wide and light, and narrow and dark."""
    page.evaluate(AXE.read_text() + "; undefined")
    faults = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], [node["html"][:150] for node in fault["nodes"][:3]]) for fault in serious] == []
    if folder := os.environ.get("SCREENSHOTS"):
        size = page.viewport_size
        for suffix, viewport, scheme in (("narrow", {"width": 390, "height": 800}, "dark"), ("wide", size, "light")):
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme)
            page.wait_for_timeout(700)
            page.screenshot(path=f"{folder}/{name}-{suffix}.png", full_page=True)
