import math
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.server import Server

PARAGRAPH = "The ferry was late again, so Ines sat on the harbour wall and counted the gulls. When she reached forty,"
# Polling could miss a quick draw altogether.
WATCH_STREAMING = """() => new MutationObserver(() => {
    const growing = document.querySelectorAll(".draft:not([data-state=done]) .text");
    window.streamed ||= [...growing].some((text) => text.textContent);
}).observe(document.body, { subtree: true, childList: true, characterData: true })"""


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill("warp and weft")
    page.get_by_label("Password again").fill("warp and weft")
    inspect(page, f"join-{name}")
    page.get_by_role("button", name="Create account").click()


def field(page, name):
    return page.locator(f"[data-field={name}]")


def stop_drawing_on_picks(page):
    page.get_by_title("Draw settings").click()
    page.get_by_label("Draw again when I pick a draft").uncheck()
    page.keyboard.press("Escape")
    page.get_by_title("Draw settings").blur()


def finished_drafts(page):
    expect(page.get_by_role("heading", name="What comes next")).to_be_visible()
    expect(page.locator(".draft[data-state=done]")).to_have_count(4)
    return page.locator(".draft .text").all_text_contents()


def test_two_people_write_together_on_a_real_model_and_a_restart_loses_nothing(tmp_path, new_page):
    with Server(tmp_path) as server:
        ann, ben = new_page(), new_page()
        sign_up(ann, server.admin_link(), "ann")
        inspect(ann, "projects-empty")
        ann.get_by_label("Name of a new project").fill("Harbour stories")
        ann.get_by_role("button", name="Create project").click()
        ann.get_by_role("link", name="Invite someone").click()
        ann.get_by_role("button", name="Make a link").click()
        sign_up(ben, ann.get_by_label("Link", exact=True).input_value(), "ben")
        inspect(ann, "settings")

        ann.get_by_role("link", name="Loom", exact=True).click()
        inspect(ann, "loom-home")
        ann.get_by_label("Start a tree from a paragraph").fill(PARAGRAPH)
        ann.get_by_role("button", name="Start writing").click()
        expect(ben.get_by_role("link", name="started the tree")).to_be_visible()
        inspect(ben, "project")
        ben.get_by_role("link", name="started the tree").click()
        expect(ann.get_by_role("button", name="ben")).to_be_visible()

        for page in ann, ben:
            stop_drawing_on_picks(page)
        ben.evaluate(WATCH_STREAMING)
        ann.get_by_role("button", name="Draw 4").click()
        drafts = finished_drafts(ann)
        assert finished_drafts(ben) == drafts
        assert ben.evaluate("window.streamed")
        ann.locator(".pick").nth(1).click()
        chosen = math.log2(4 / drafts.count(drafts[1]))
        for page in ann, ben:
            expect(field(page, "Total")).to_have_text(f"{round(chosen, 2):g}")

        before = ben.locator(".reading").text_content()
        ben.keyboard.press("t")
        ben.keyboard.type(" Then the fog came")
        expect(ben.locator(".price")).to_contain_text(re.compile(r"Costs \d"))
        expect(ben.locator(".price [aria-busy=false]")).to_be_visible()
        quoted = float(re.search(r"[\d.]+", ben.locator(".price b").text_content())[0])
        inspect(ben, "loom-typing")
        ben.keyboard.press("Control+Enter")
        drafts = finished_drafts(ben)
        assert finished_drafts(ann) == drafts
        ben.keyboard.press("3")
        chosen += math.log2(4 / drafts.count(drafts[2]))
        for page in ann, ben:
            expect(field(page, "Selection")).to_have_text(f"{round(chosen, 2):g}")
            assert float(field(page, "Intervention").text_content()) == pytest.approx(quoted, abs=0.06)
            assert float(field(page, "Total").text_content()) == pytest.approx(chosen + quoted, abs=0.06)
        field(ann, "Total").click()
        ann.get_by_text("Step by step").click()
        expect(ann.locator(".chart .main-svg").first).to_be_visible()
        inspect(ann, "loom")

        text, total = ann.locator(".reading").text_content(), field(ann, "Total").text_content()
        assert text.startswith(before + " Then the fog came")
        server.stop()
        server.start()
        ann.reload()
        expect(field(ann, "Total")).to_have_text(total)
        assert ann.locator(".reading").text_content() == text
        ann.keyboard.press("b")
        expect(ben.get_by_role("navigation", name="Bookmarks")).to_be_visible()  # Ben's page reconnected by itself.
        assert "/join/" not in server.output
        assert "Traceback" not in server.output
