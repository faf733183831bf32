import io
from xml.etree import ElementTree

import pytest
from django.urls import reverse
from PIL import Image

from tests.curation.conftest import Loom
from tests.curation.files import node
from tests.curation.test_editing import longest
from treadle.demos.models import Hidden
from treadle_curation.models import Piece
from treadle_curation.pieces.publication import offered_pieces

TREE = node(
    "r",
    "The tide",
    node("a", " <rose>", source="AI"),
    node("b", " passed", source="AI"),
    node("c", " concealed", source="AI", tags=["archived"]),
    node("d", " liked", node("e", " dropped", source="AI"), source="AI"),
    node("f", " private", source="prompt"),
)


@pytest.fixture
def loom(owner, project):
    return Loom.upload(owner, project, {"tide.json": TREE})


def test_a_stranger_sees_the_text_its_label_and_what_was_passed_over(loom, stranger):
    url = loom.post("pieces", node=loom.find(" <rose>"), title="A <b>tide</b>")["url"]
    loom.draw(loom.root)
    page = stranger.page(url)
    for shown in "&lt;rose&gt;", "4× magnification (estimate)", "1 of 4 accepted", ">passed<", "card.png":
        assert shown in page
    for private in "concealed", " private", "dropped", "olive", "Private project", str(loom.id), "<b>tide":
        assert private not in page
    stranger.page(f"{url}branches/0/", status=404)
    assert "4× magnification" in "".join(ElementTree.fromstring(stranger.page(f"{url}badge.svg")).itertext())
    assert Image.open(io.BytesIO(stranger.client.get(f"{url}card.png").content)).size == (1200, 630)
    embed, whole = stranger.client.get(f"{url}embed/"), stranger.client.get(url)
    assert ("X-Frame-Options" in embed, "frame-ancestors *" in embed["Content-Security-Policy"]) == (False, True)
    assert (whole["X-Frame-Options"], "frame-ancestors 'none'" in whole["Content-Security-Policy"]) == ("DENY", True)


def test_words_typed_into_a_draft_that_was_passed_over_stay_private(loom, stranger):
    loom.post(f"nodes/{loom.write(loom.find(' passed'), ' in secret')}/merge")
    assert "secret" not in stranger.page(loom.post("pieces", node=loom.find(" <rose>"))["url"])


def test_a_piece_is_gone_while_its_project_has_the_loom_switched_off(loom, project, stranger):
    url = loom.post("pieces", node=loom.root)["url"]
    project.plugins = []
    project.save()
    stranger.page(url, status=404)


def test_the_multiverse_holds_only_satisfactory_branches(loom, stranger):
    url = loom.post("pieces", node=loom.find(" <rose>"), multiverse=True, passed_over=False)["url"]
    assert ">passed<" not in stranger.page(url)
    assert [stretches[0][1] for _, stretches in Piece.objects.get().multiverse] == ["The tide", " <rose>", " liked"]
    assert " liked" in stranger.page(f"{url}branches/0/")


def test_what_was_abandoned_stays_out_of_the_multiverse(loom):
    typed = loom.write(loom.find(" <rose>"), " and I regret")
    better = loom.write(typed, " wept", at=len(loom.text(typed)) - len(" regret"))
    loom.post("marks", nodes=[loom.find(" liked")], continued=False)
    loom.post("pieces", node=better, multiverse=True)
    assert "".join(stretches[0][1] for _, stretches in Piece.objects.get().multiverse) == "The tide <rose> and I wept"


def test_each_choice_says_where_it_fell_in_an_edited_text(loom):
    rose = loom.find(" <rose>")
    edited = loom.replace(longest(loom, rose)[0], 4, 8, "sea")
    loom.post("pieces", node=edited)
    assert [choice["after"] for choice in Piece.objects.get().choices] == ["The sea", "The sea <rose>"]


def test_owners_offer_and_editors_unpublish(loom, editor, viewer, stranger):
    Loom(viewer, loom.id).post("pieces", 403, node=loom.root)
    piece = Loom(editor, loom.id).post("pieces", node=loom.root)
    path = f"{loom.path}/pieces/{piece['id']}"
    editor.patch(path, {"offered": True}, status=403)
    assert offered_pieces() == []
    loom.person.patch(path, {"offered": True})
    assert [each.title for each in offered_pieces()] == ["tide"]
    viewer.delete(path, status=403)
    editor.delete(path)
    for page in "", "embed/", "badge.svg", "card.png":
        stranger.page(piece["url"] + page, status=404)


def test_a_piece_leads_with_the_most_intuitive_metric(owner, project):
    loom = Loom.create(owner, project, "Once")
    line = [loom.root]
    for _ in range(3):
        line.append(max(loom.draw(line[-1]), key=lambda draft: loom.nodes[draft]["tokens"]))
    assert [loom.label(each)["lead"] for each in line[1:]] == ["magnification", "total_bits", "interval"]
    assert loom.post("pieces", node=line[-1])["headline"].startswith("1 bit every")
    assert loom.post("pieces", node=loom.write(line[1], " so"))["headline"].endswith("bits of curation")


def test_a_piece_is_exactly_what_was_previewed(owner, editor, project):
    loom = Loom.create(owner, project, "For all")
    revision = loom.post("previews", node=loom.root)["revision"]
    Loom(editor, loom.id).write(loom.root, " and a private line")
    assert "nothing was published" in loom.post("pieces", 409, node=loom.root, revision=revision)["detail"]
    preview = loom.post("previews", node=loom.root)
    loom.post("pieces", node=loom.root, revision=preview["revision"], title="Any title")
    assert Piece.objects.get().stretches == preview["stretches"] == [["prompt", "For all and a private line"]]


@pytest.mark.parametrize("how", ["edited", "edited twice", "branched", "edited in the prompt"])
def test_words_that_were_edited_out_stay_out_unless_asked_for(owner, project, how):
    later = node("c", " and left.", source="AI"), node("d", " said Ines.", source="AI")
    drafts = node("a", " sang to Ines", *later, source="AI"), node("b", " slept", source="AI", tags=["satisfactory"])
    loom = Loom.upload(owner, project, {"a.json": node("r", "Bo", *drafts)})
    old, secret = loom.find(" and left."), "Ines"
    if how == "branched":
        last = loom.write(old, " me", at=len("Bo sang to"))
    elif how == "edited in the prompt":
        last, secret = loom.replace(old, 0, 2, "Al"), "Bo"
    elif how == "edited twice":
        first, secret = loom.replace(old, 11, 15, "Zoe"), "Zoe"
        loom.write(first, " Then")
        last = loom.replace(first, 11, 14, "me")
    else:
        last = loom.replace(old, 11, 15, "me")
    preview = loom.post("previews", node=last, multiverse=True)
    loom.post("pieces", node=last, multiverse=True)
    assert secret not in str(list(Piece.objects.values("stretches", "choices", "multiverse")))
    assert preview["passed_over"] == preview["branches"] == ([] if secret == "Bo" else [" slept"])
    assert secret in "".join(loom.post("previews", node=last, multiverse=True, earlier_versions=True)["branches"])


def test_a_piece_that_the_admin_hid_cannot_be_published_again(loom, owner, project):
    piece = loom.post("pieces", node=loom.root, title="Low tide")
    assert "Low tide" in owner.page(reverse("publications", args=[project.pk]))
    Hidden.objects.create(pk=piece["id"])
    assert [each["hidden"] for each in owner.get(f"{loom.path}/pieces")] == [True]
    assert "admin has hidden" in loom.post("pieces", 403, node=loom.root)["detail"]
    owner.delete(f"{loom.path}/pieces/{piece['id']}")
    loom.post("pieces", 403, node=loom.root)
    Hidden.objects.all().delete()
    loom.post("pieces", node=loom.root)
