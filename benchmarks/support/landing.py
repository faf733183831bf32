"""What the home page costs a first-time visitor."""

import os
import shutil

from playwright.sync_api import Request, sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]


def landing_kb(url: str) -> float:
    """Thousands of bytes that Chromium receives with an empty cache: headers and compressed bodies, fonts included."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        finished: list[Request] = []
        page.on("requestfinished", lambda request: finished.append(request))
        page.goto(url, wait_until="networkidle")
        sizes = [request.sizes() for request in finished]
    return sum(each["responseHeadersSize"] + each["responseBodySize"] for each in sizes) / 1000
