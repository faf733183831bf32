import json
import re

import pytest
from django.core.cache import cache
from playwright.sync_api import expect

from tests.browser.test_writing_together import field, finished_drafts, stop_drawing_on_picks
from tests.curation.conftest import Loom
from tests.curation.files import node
from tests.support.browser import inspect
from tests.support.site import eventually
from treadle.sdk.errors import checkpoint


@pytest.fixture
def loom(owner, project):
    return Loom.create(owner, project, "One <b>two</b> 🍣 three four")


@pytest.fixture
def page(browse, owner, loom):
    page = browse(owner, f"/curation/trees/{loom.id}/")
    expect(page.locator(".reading")).to_have_text("One <b>two</b> 🍣 three four")
    stop_drawing_on_picks(page)
    return page


def current(page):
    return page.locator(".draft[aria-current=true] kbd")


def select(page, words):
    """Select words of the reading column, as dragging over them would."""
    stretch = page.locator(".cm-line span", has_text=words).last
    page.locator(".cm-content").focus()
    stretch.evaluate(
        """({firstChild: text}, words) => new Promise((done) => {
            const start = text.data.indexOf(words);
            getSelection().setBaseAndExtent(text, start, text, start + words.length);
            document.addEventListener("selectionchange", () => requestAnimationFrame(done), {once: true});
        })""",
        words,
    )


def test_the_keyboard_does_everything(page):
    page.keyboard.press("Space")
    finished_drafts(page)
    for key, draft in ("ArrowRight", "1"), ("ArrowDown", "2"), ("ArrowUp", "1"), ("ArrowUp", "4"):
        page.keyboard.press(key)
        expect(current(page)).to_have_text(draft)
    page.keyboard.press("s")
    expect(page.locator("[aria-label=Satisfactory][aria-pressed=true]")).to_have_count(1)
    page.keyboard.press("2")
    expect(field(page, "Satisficing")).to_have_text("1")
    page.keyboard.press("h")
    expect(page.locator(".draft")).to_have_count(3)
    page.keyboard.press("1")
    expect(field(page, "Selection")).to_have_text("2")
    page.keyboard.press("u")
    expect(page.locator(".draft")).to_have_count(4)
    page.keyboard.press("ArrowLeft")
    expect(field(page, "Total")).to_have_text("0")
    page.keyboard.press("m")
    page.locator(".map-card.large .stop").last.click()
    expect(current(page)).to_have_text("4")
    inspect(page, "loom-map")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Go to the parent")
    inspect(page, "loom-keys")


def test_a_laptop_shows_twenty_lines_beside_the_drafts(browse, owner, project):
    loom = Loom.create(owner, project, "".join(f"Line {number}.\n" for number in range(1, 40)) + "The end")
    page = browse(owner, f"/curation/trees/{loom.id}/#draw", viewport={"width": 1366, "height": 850})
    finished_drafts(page)
    line = page.locator(".cm-content").get_by_text
    for part in page.locator(".draft").first, line("Line 21."), line("The end"):
        expect(part).to_be_in_viewport(ratio=1)
    page.keyboard.press("f")
    expect(line("The end")).not_to_be_in_viewport()


def test_dictated_lines_leave_a_long_text_as_it_was(browse, owner, project):
    loom = Loom.create(owner, project, "A line of the story.\n\n" * 100 + "The end")
    loom.post("peeks", node=loom.root)
    page = browse(owner, f"/curation/trees/{loom.id}/")
    expect(page.get_by_text("The end")).to_be_in_viewport()
    for _ in range(4):  # The fault depends on which line is the first one drawn.
        page.keyboard.press("t")
        page.keyboard.insert_text("\n\nOr\nnot")
        expect(page.get_by_role("button", name="Add", exact=True)).to_be_visible()
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Add", exact=True).click()
    assert eventually(lambda: loom.line(max(loom.nodes))[1:])[0]["text"] == "\n\nOr\nnot" * 4


def test_a_slow_save_can_be_cancelled_and_abandoned_quotes_stop_reading(page, loom, monkeypatch):
    reading, stopped = [], []

    def endless(*arguments):
        reading.append(1)
        try:
            eventually(checkpoint, seconds=600)
        finally:
            stopped.append(1)

    loom.post("peeks", node=loom.root)
    expect(page.get_by_text("Draw, and the model drafts")).to_be_hidden()
    with monkeypatch.context() as slow:
        slow.setattr("treadle_curation.science.reader.Reader.price", endless)
        select(page, "three")
        page.keyboard.type("3")
        expect(page.get_by_role("progressbar", name="Pricing")).to_be_visible()
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Cancel").click()
        assert eventually(lambda: reading) and not stopped
    page.keyboard.press("t")
    page.keyboard.type("!")
    expect(page.locator(".price")).to_contain_text(re.compile("Costs|Saves"))
    assert eventually(lambda: stopped) and len(loom.nodes) == 1
    expect(page.locator(".reading")).to_have_text("One <b>two</b> 🍣 3 four!")


def test_drawing_from_a_word_in_the_middle(page, loom):
    page.keyboard.press(",")
    expect(page.locator(".passed")).to_have_text(" four")
    inspect(page, "loom-point")
    page.get_by_role("button", name="Draw 4 from here").click()
    expect(page.locator(".draft[data-state=done]")).to_have_count(5)
    assert loom.text(loom.root) == "One <b>two</b> 🍣 three"


def test_the_prompt_is_edited_in_place_until_the_first_draw(page, loom):
    select(page, "One")
    page.keyboard.type("Zero")
    expect(page.locator(".price")).to_contain_text("Free")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_hidden()
    assert [node["text"] for node in loom.nodes.values()] == ["Zero <b>two</b> 🍣 three four"]


def test_typed_text_survives_a_refusal_a_reload_and_an_undo(page, loom):
    page.keyboard.press("Space")
    finished_drafts(page)
    page.keyboard.press("t")
    page.keyboard.insert_text("x " * 10_001)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("at most 20,000 characters")
    expect(page.locator(".pending").last).to_contain_text("x x x")
    page.keyboard.press("Control+z")
    page.keyboard.type(" kept")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("safe")
    page.reload()
    expect(page.locator(".pending")).to_have_text([" kept", "safe"])
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".pending")).to_have_count(0)
    assert loom.find(" kept\nsafe")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".pending")).to_have_text([" kept", "safe"])


def test_import_continue_swap_stitch_and_publish(browse, owner, stranger, project, tmp_path):
    drafts = [" rose 🌊 over the old wall.", " fell. Nobody saw it go.", " turned.", " stood still."]
    tree = node("r", "The tide", *(node(text, text, source="AI") for text in drafts))
    (file := tmp_path / "tides.json").write_text(json.dumps({"root": tree, "selected_node_id": drafts[0]}))
    page = browse(owner, f"/curation/{project.pk}/")
    page.get_by_text("Or bring a tree from a file").click()
    page.get_by_label("Files from Loom").set_input_files(file)
    inspect(page, "loom-import")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("dialog")).to_contain_text("Sampled nodes4")
    inspect(page, "loom-report")
    page.keyboard.press("Escape")
    expect(field(page, "Tokens")).not_to_have_text("0")
    stop_drawing_on_picks(page)

    select(page, "old")
    page.keyboard.type("sea")
    page.locator(".pick").nth(1).click()
    select(page, " Nobody saw it go.")
    page.keyboard.press("Control+c")
    page.locator(".pick").first.click()
    page.keyboard.press("t")
    page.keyboard.press("Control+v")
    expect(page.locator(".price")).to_contain_text("2 of them for choices that come with it")
    inspect(page, "loom-editing")
    page.keyboard.press("Control+Enter")
    finished_drafts(page)
    expect(page.locator(".reading")).to_have_text("The tide rose 🌊 over the sea wall. Nobody saw it go.")
    expect(page.locator(".reading .typed")).to_have_text("sea")
    expect(field(page, "Selection")).to_have_text("4")

    page.get_by_role("button", name="Share").click()
    page.get_by_label("Also share every branch").check()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("stood still.")
    page.get_by_role("button", name="Publish this path").click()
    link = page.get_by_label("Public link").input_value()
    inspect(page, "loom-share")
    public = browse(stranger, link)
    expect(public.locator("article")).to_have_text("The tide rose 🌊 over the sea wall. Nobody saw it go.")
    expect(public.get_by_text("stood still.").first).to_be_visible()
    inspect(public, "piece")
    public.get_by_role("link", name="Walk the satisfactory branches").click()
    inspect(public, "piece-branches")


def test_the_tools_on_a_real_model(browse, owner, project):
    loom = Loom.create(owner, project, "The capital of France is", model="SmolLM2-135M")
    page = browse(owner, f"/curation/trees/{loom.id}/")
    page.get_by_role("button", name="Autocomplete").click()
    expect(page.locator(".suggestions button").first).to_be_visible()
    page.keyboard.type(" Par")
    expect(page.locator(".suggestions[aria-busy=false] button").first).to_have_text("Paris 3.4")
    inspect(page, "loom-autocomplete")
    page.keyboard.press("Tab")
    expect(page.locator(".suggestions[aria-busy=false] button").first).to_have_text(re.compile(r"^[.,] "))
    page.keyboard.press("Enter")
    expect(field(page, "Total")).to_have_text(re.compile(r"^3\.4"))

    page.get_by_role("button", name="Wavefunction").click()
    expect(page.locator(".wave[aria-busy=false]")).to_be_visible()
    page.get_by_role("button", name=re.compile(r"^\., ")).click(position={"x": 9, "y": 9}, modifiers=["Shift"])
    page.get_by_role("button", name=re.compile(r"^,, ")).click(position={"x": 9, "y": 9})
    inspect(page, "loom-wavefunction")
    page.get_by_role("button", name="Accept 2").click()
    expect(page.locator(".reading")).to_have_text(re.compile(r"Paris[.,]$"))

    page.get_by_role("button", name="Heat map").click()
    expect(page.get_by_text("sees all 7 tokens")).to_be_visible()
    page.locator(".reading [class^=heat-]").first.hover()
    expect(page.locator(".alternatives")).to_contain_text("Paris 3.4")
    page.locator(".alternatives button", has_text="the").click()
    expect(page.locator(".reading")).to_have_text("The capital of France is the")
    inspect(page, "loom-heat")


def test_picking_notes_search_and_comparing(page, loom):
    page.keyboard.press("Space")
    finished_drafts(page)
    for index in 0, 1:
        page.get_by_role("button", name="Satisfactory").nth(index).click()
        expect(page.locator("[aria-label=Satisfactory][aria-pressed=true]")).to_have_count(index + 1)
    page.get_by_role("button", name="Pick among the 2 ticked · 1 bit").click()
    field(page, "Total").click()
    expect(page.get_by_text("1 enforced pick")).to_be_visible()
    picked = current(page).text_content()
    page.get_by_text("This step").click()
    page.get_by_label("Chapter", exact=True).fill("Harbour")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Chapters")).to_have_text("§ Harbour")
    page.get_by_label("Comment").fill("Keep the lantern")
    page.keyboard.press("Enter")
    expect(page.locator(".comment")).to_contain_text("olive Keep the lantern")
    page.get_by_role("button", name="Compare").click()
    page.keyboard.press("4")
    expect(page.locator(".difference ins").first).to_be_attached()
    inspect(page, "loom-notes")
    page.keyboard.press("/")
    page.keyboard.type("LANTERN")
    expect(page.get_by_text("Found in 1 node")).to_be_visible()
    inspect(page, "loom-find")
    page.keyboard.press("Enter")
    expect(current(page)).to_have_text(picked)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_page_that_misses_an_event_fetches_a_snapshot(page, loom, monkeypatch):
    with monkeypatch.context() as lossy:
        lossy.setattr("treadle.live.hub.hub.send", lambda message: None)
        loom.write(loom.root, " five")
    cache.incr(f"events:tree:{loom.id}")  # The lost event had taken a number.
    loom.person.patch(loom.path, {"title": "Counting"})
    expect(page.locator(".reading")).to_contain_text("four five")


def test_losing_access_empties_the_page(browse, loom, owner, editor, project):
    page = browse(editor, f"/curation/trees/{loom.id}/")
    expect(page.locator(".reading")).to_be_visible()
    owner.delete(f"projects/{project.pk}/members/{editor.user.pk}")
    expect(page.get_by_role("alert")).to_contain_text("no longer shared with you")


def test_the_example_draws_in_one_click(browse, owner, project):
    page = browse(owner, f"/curation/{project.pk}/")
    page.get_by_role("button", name="Try an example").click()
    assert len(finished_drafts(page)) == 4


def test_back_and_right_follow_the_story_and_a_tap_opens_alternatives(page, loom):
    page.keyboard.press("Space")
    finished_drafts(page)
    page.keyboard.press("3")
    third = sorted(loom.nodes)[3]
    expect(page).to_have_url(re.compile(f"node={third}$"))
    page.go_back()
    expect(field(page, "Total")).to_have_text("0")
    page.reload()
    finished_drafts(page)
    page.keyboard.press("ArrowRight")
    expect(current(page)).to_have_text("3")

    loom.write(third, " tapped")
    phone = page.context.browser.new_context(
        storage_state=page.context.storage_state(), has_touch=True, viewport={"width": 390, "height": 800}
    ).new_page()
    phone.goto(f"{page.url.partition('?')[0]}?node={max(loom.nodes)}&tool=tokens")
    expect(phone.get_by_text("Its window holds")).to_be_visible()
    phone.locator(".reading [class^=heat-]").last.tap()
    alternative = phone.locator(".alternatives button:enabled").first
    quoted = float(re.search(r"([\d.]+) bits?$", alternative.text_content())[1])
    alternative.tap()
    zoomed = eventually(lambda: len(loom.nodes) > 6 and loom.line(max(loom.nodes)))
    charged = loom.label(zoomed[-1]["id"])["total_bits"] - loom.label(zoomed[-2]["id"])["total_bits"]
    assert charged == pytest.approx(quoted, abs=0.06)
    phone.context.close()
