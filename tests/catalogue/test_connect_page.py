import re

import pytest
from playwright.sync_api import expect

from tests.catalogue import servers
from tests.support.browser import inspect
from treadle.sdk.chat import allowance


def test_an_admin_connects_a_paid_service_and_a_member_adds_a_key(browse, admin, owner, service):
    page = browse(admin, "/models/?next=/projects/")
    inspect(page, "connect")
    page.get_by_label("OpenRouter").check()
    page.get_by_label("Address").fill(f"{service.url}/v1")
    page.get_by_label("API key").fill("sk-admin")
    page.route("**/models/listings", lambda route: route.fulfill(status=400, json={"detail": "No list."}), times=1)
    page.get_by_role("button", name="Find its models").click()
    page.get_by_role("button", name="Type a model's name instead").click()
    expect(page.get_by_label("Window")).to_have_attribute("required", "")
    inspect(page, "connect-unlisted")

    service.answer = servers.openrouter()
    page.get_by_label("Address").fill(f"{service.url}/v1/")
    page.get_by_role("button", name="Find its models").click()
    expect(page.get_by_text("It reads 16,384 tokens. A million tokens cost $0.20 in and $0.80 out.")).to_be_visible()
    expect(page.get_by_label("Use it for")).to_have_value("instruction")
    page.get_by_label("Your spending cap").fill("3")
    inspect(page, "connect-paid")
    page.get_by_role("button", name="Test and connect").click()
    expect(page).to_have_url(re.compile(r"/projects/\?model=far$"))
    assert allowance(admin.user) == pytest.approx(3)
    page.goto("/admin/models/")
    expect(page.get_by_text("a window of 16,384 tokens")).to_be_visible()
    inspect(page, "models-remote")

    page = browse(owner, "/models/?next=/projects/")
    page.get_by_text("Use your own key").click()
    page.get_by_label("Your key for far").fill("sk-olive")
    inspect(page, "own-key")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your draws use your own key.")).to_be_visible()
