from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.coiner.conftest import add_word
from tests.competitions.contest import Contest
from tests.demos.conftest import id_in, set_policy, start
from tests.quotes.conftest import ROWS, as_csv, train_only, upload
from tests.support.people import Person, run_jobs
from tests.support.world import SECRET
from treadle.accounts.models import AuditEntry
from treadle.demos.models import Report


def publish(person, project, kind, item, status=200, **more):
    return person.post(f"demos/projects/{project.pk}/publications", {"kind": kind, "item": item, **more}, status=status)


def moderate(admin, exhibit_id, decision):
    assert admin.client.post(f"/admin/demos/{exhibit_id}/", {"decision": decision}).status_code == 302


@pytest.fixture
def lexicon(owner, project):
    add_word(project, owner, "hushment", definition="<b>quiet</b>")
    add_word(project, owner, "secrance", definition=SECRET, kept=False)
    return publish(owner, project, "coiner.lexicon", project.pk, offered=True)


def test_only_an_owner_publishes_and_only_the_projects_own(owner, editor, outsider, project, lexicon):
    publish(editor, project, "coiner.lexicon", project.pk, status=403)
    editor.delete(f"demos/publications/{lexicon['id']}", status=403)
    other = outsider.post("projects", {"name": "Theirs"})["id"]
    publish(owner, project, "coiner.lexicon", other, status=404)
    publish(owner, project, "coiner.nothing", project.pk, status=404)
    assert owner.get(f"demos/projects/{project.pk}/publications") == [lexicon]


def test_a_lexicon_is_public_until_it_is_taken_back(owner, project, stranger, lexicon):
    for page in (lexicon["url"], lexicon["url"] + "embed/"):
        text = stranger.page(page)
        assert "&lt;b&gt;quiet" in text and SECRET not in text and "olive" not in text
    assert lexicon["url"] in stranger.page("/")
    owner.patch(f"projects/{project.pk}", {"plugins": ["curation"]})
    stranger.page(lexicon["url"], status=404)
    owner.patch(f"projects/{project.pk}", {"plugins": ["coiner"], "archived": True})
    stranger.page(lexicon["url"])
    owner.delete(f"demos/publications/{lexicon['id']}")
    stranger.page(lexicon["url"] + "embed/", status=404)
    assert lexicon["url"] not in stranger.page("/")


def test_only_the_embed_can_be_framed(stranger, lexicon):
    for path, framed in {"/": False, lexicon["url"]: False, lexicon["url"] + "embed/": True}.items():
        headers = stranger.client.get(path).headers
        assert ("frame-ancestors *" in headers["Content-Security-Policy"]) == framed
        assert ("X-Frame-Options" in headers) != framed


def test_an_embedded_classifier_answers_inside_another_sites_page(owner, project, request, new_page, tmp_path):
    classifier = upload(owner, f"quotes/projects/{project.pk}/classifiers", as_csv(ROWS))["id"]
    train_only()
    url = request.getfixturevalue("site") + publish(owner, project, "quotes.classifier", classifier)["url"]
    (tmp_path / "index.html").write_text(f'<iframe src="{url}embed/" width="720" height="560"></iframe>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as blog:
        Thread(target=blog.serve_forever, daemon=True).start()
        (tmp_path / "favicon.ico").touch()
        page = new_page()
        page.goto(f"http://localhost:{blog.server_port}/")  # Another site than 127.0.0.1, so cookies are withheld.
        frame = page.frame_locator("iframe")
        frame.get_by_role("textbox").fill("Raise the anchor")
        frame.get_by_role("textbox").press("Enter")
        expect(frame.get_by_role("heading", name="Sailor")).to_be_visible()
        blog.shutdown()


def test_a_classifier_answers_strangers_without_giving_its_quotes_away(owner, project, stranger, admin):
    classifier = upload(owner, f"quotes/projects/{project.pk}/classifiers", as_csv(ROWS))["id"]
    page = publish(owner, project, "quotes.classifier", classifier)
    ask = f"demos/publications/{page['id']}/ask"
    stranger.post(ask, {"text": "Raise the anchor"}, status=409)
    train_only()
    answer = stranger.post(ask, {"text": "Raise the anchor"})
    assert (answer["label"], answer["nearest"]) == ("Sailor", [])
    assert page["url"] not in stranger.page("/"), "It was not offered to the gallery."
    set_policy(in_total=0)
    assert "Come back in" in stranger.post(ask, {"text": "soup"}, status=429)["detail"]
    owner.post(ask, {"text": "soup"})
    moderate(admin, page["id"], "hide")
    stranger.post(ask, {"text": "soup"}, status=404), owner.post(ask, {"text": "soup"})
    moderate(admin, page["id"], "restore")
    owner.delete(f"quotes/classifiers/{classifier}")
    stranger.page(page["url"], status=404)


def test_a_tournament_shows_results_and_no_persona(owner, project, stranger):
    path = f"arena/projects/{project.pk}"
    specs = [{"name": name, "source": "model:tiny", "persona": SECRET} for name in ("Ash", "Elm")]
    agents = [owner.post(f"{path}/agents", spec)["id"] for spec in specs]
    plan = {"max_trials": 1, "reply_tokens": 4}
    tournament = owner.post(f"{path}/tournaments", {"agents": agents, "plan": plan})["id"]
    run_jobs()
    text = stranger.page(publish(owner, project, "arena.tournament", tournament)["url"])
    assert "Finished · 4 trials" in text and "Elm" in text
    assert not any(private in text for private in (SECRET, tournament, *agents))


def test_a_report_reaches_the_admin_who_hides_the_page_for_good(owner, project, stranger, admin, lexicon):
    form = f"/public/report/{lexicon['id']}/"
    assert form in stranger.page(lexicon["url"]) and form in stranger.page(lexicon["url"] + "embed/")
    assert stranger.client.post(form, {"reason": " "}).status_code == 200
    assert stranger.client.post(form, {"reason": "<i>Rude</i>"}).status_code == 302
    assert "&lt;i&gt;Rude" in admin.page("/admin/demos/")
    moderate(admin, lexicon["id"], "hide")
    owner.delete(f"demos/publications/{lexicon['id']}")
    again = publish(owner, project, "coiner.lexicon", project.pk, offered=True)
    for page in (again["url"], again["url"] + "embed/", form):
        stranger.page(page, status=404)
    assert again["url"] not in stranger.page("/")
    assert "hidden by the admin" in owner.page(f"/projects/{project.pk}/public/")
    assert "has hidden this" in admin.page(again["url"]) and "has hidden this" in owner.page(again["url"])
    Person("otto").page(again["url"], status=404)
    assert AuditEntry.objects.filter(user=admin.user, text__contains=lexicon["url"]).exists()
    moderate(admin, lexicon["id"], "restore")
    stranger.page(again["url"])


def test_reports_are_rationed_and_can_be_dismissed(stranger, admin, lexicon):
    sent = [stranger.client.post(f"/public/report/{lexicon['id']}/", {"reason": "No"}) for _ in range(11)]
    assert ([each.status_code for each in sent[-2:]], Report.objects.count()) == ([302, 429], 10)
    moderate(admin, lexicon["id"], "dismiss")
    assert not Report.objects.exists()
    stranger.page(lexicon["url"])


def test_hiding_a_piece_closes_all_its_pages(owner, project, stranger, admin):
    tree = "curation/trees/" + owner.post(f"curation/projects/{project.pk}/trees", {"prompt": "Open"})["id"]
    piece = owner.post(f"{tree}/pieces", {"node": owner.get(tree)["nodes"][0]["id"]})
    assert piece["url"] not in stranger.page("/")
    owner.patch(f"{tree}/pieces/{piece['id']}", {"offered": True})
    assert piece["url"] in stranger.page("/") and "Report this page" in stranger.page(piece["url"])
    moderate(admin, piece["id"], "hide")
    for page in ("", "embed/", "badge.svg", "card.png"):
        stranger.page(piece["url"] + page, status=404)
    assert "has hidden this" in owner.page(piece["url"])
    listed = owner.page(f"/projects/{project.pk}/public/")
    assert piece["url"] in listed and "hidden by the admin" in listed


def test_a_demo_closes_when_its_page_is_hidden(stranger, admin, unprepared):
    page = id_in(start(Person(), "quotes"))
    moderate(admin, page, "hide")
    assert "/demos/start/quotes/" not in stranger.page("/")
    assert "closed this demo" in start(stranger, "quotes", status=403).text
    moderate(admin, page, "restore")
    assert "/demos/start/quotes/" in stranger.page("/")


def test_hiding_a_competition_leaves_it_to_its_own_people(owner, project, stranger, admin):
    contest = Contest(owner, project)
    player = contest.admit("pat")
    stranger.page(f"/public/report/{contest.id}/", status=404)
    owner.patch(contest.path, {"public": True})
    assert contest.url in stranger.page("/") and "Open for teams" in stranger.page("/")
    moderate(admin, id_in(contest.url), "hide")
    stranger.get(f"{contest.round}/standings", status=404)
    player.page(contest.url)
    owner.patch(contest.path, {"public": True})
    stranger.page(contest.url, status=404)
    assert contest.url not in stranger.page("/")
