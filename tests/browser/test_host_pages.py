import re

from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.people import PASSWORD


def test_signing_in_and_the_admins_pages(browse, stranger, admin):
    page = browse(stranger, "/")
    inspect(page, "home")
    page.goto("/admin/people/")
    inspect(page, "sign-in")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Make an invitation link").click()
    expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile("/join/"))
    inspect(page, "people")
    page.get_by_role("link", name="Models").click()
    page.get_by_label("Hugging Face name").fill("/no/such/folder")
    page.get_by_role("button", name="Add and fetch").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no folder")
    expect(page.get_by_label("Hugging Face name")).to_have_value("/no/such/folder")
    inspect(page, "models")
    page.goto("/account/")
    inspect(page, "account")


def test_the_api_docs_load_under_the_content_security_policy(browse, owner):
    page = browse(owner, "/api/v1/docs")
    page.get_by_text("/api/v1/me", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("olive")
