"""Two people edit the same thing, and neither loses anything."""

from playwright.sync_api import expect

from tests.support.site import eventually
from treadle_example.models import Word


def test_a_stale_revision_is_refused_and_a_program_may_send_none(owner, project):
    word = Word.objects.create(project=project, text="warp", letters=4)
    path, opened_on = f"example/words/{word.pk}", word.revision
    owner.put(path, {"text": "weft", "letters": 4, "revision": opened_on})
    owner.put(path, {"text": "woof", "letters": 4, "revision": opened_on}, status=409)
    assert Word.objects.get().text == "weft"
    owner.put(path, {"text": "woof", "letters": 4})
    assert Word.objects.get().text == "woof"


def test_a_half_typed_form_survives_live_updates_and_then_merges_with_the_other_change(browse, owner, editor, project):
    first, second = (Word.objects.create(project=project, text=text, letters=4) for text in ("warp", "weft"))
    page = browse(editor, f"/example/{project.pk}/corrections/")
    row = page.get_by_role("region", name=f"Word {second.pk}")
    word = row.get_by_label("Word", exact=True)
    word.fill("shut")

    first.delete()
    owner.put(f"example/words/{second.pk}", {"text": "heddle", "letters": 6})
    expect(page.locator("h2")).to_have_text(["heddle"])
    page.keyboard.type("tle")
    expect(word).to_have_value("shuttle")

    row.get_by_role("button").click()
    expect(row.get_by_role("alert")).to_contain_text("Someone changed this after you opened it")
    expect(row).to_contain_text("They changed this to: heddle")
    expect(row.get_by_label("Letters")).to_have_value("6")
    assert Word.objects.get().text == "heddle"

    row.get_by_role("button").click()
    eventually(lambda: Word.objects.filter(text="shuttle", letters=6).exists())
    expect(word).to_have_value("shuttle")
    expect(row.get_by_role("alert")).to_have_count(0)
