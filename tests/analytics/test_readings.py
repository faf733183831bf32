import json
import subprocess
from datetime import timedelta
from unittest.mock import patch

import httpx
import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.support.people import run_jobs
from tests.support.server import TREADLE, Server, without_stock_models
from tests.support.site import eventually
from treadle.analytics.models import Reading, Worker
from treadle.analytics.worker_reports import Reporter
from treadle.catalogue import model_process
from treadle.catalogue.lookup import find_model
from treadle.sdk.language import Draw, Score

pytestmark = pytest.mark.database

TOKEN = "a-token-of-twenty-characters"


def draw(person, project):
    """Three drafts, and the number of tokens that drawing them again gives. The loom may keep fewer."""
    tree = person.post(f"curation/projects/{project.pk}/trees", {"prompt": "a b"})["id"]
    root = person.get(f"curation/trees/{tree}")["nodes"][0]["id"]
    person.post(f"curation/trees/{tree}/draws", {"node": root, "drafts": 3})
    with patch.object(model_process, "stream", wraps=model_process.stream) as stream:
        run_jobs()
    [request] = [each for call in stream.call_args_list for each in call.args if isinstance(each, Draw)]
    return sum(map(len, find_model().open().draw(request)))


def test_the_host_measures_a_plugins_job(project, owner):
    tokens = draw(owner, project)
    found = {each.kind: each for each in Reading.objects.filter(user=owner.user, tool="curation.draw")}
    assert set(found) == {"wait", "first_token", "work", "tokens", "done"}
    assert (found["tokens"].model, found["tokens"].tokens) == ("tiny", tokens)
    assert 0 <= found["wait"].amount < found["first_token"].amount


def test_a_worker_reports_its_models_memory_and_each_cache_hit_once(install, tables):
    model, reporter = find_model().open(), Reporter(["batch"], lambda: 2)
    model.unload()
    request = Score(model.ids("a b a b a b a b a b", opening=True), model.ids(" a"))
    model.score(request)
    reporter.tick(0)
    model.score(request)
    reporter.tick(10), reporter.tick(20)
    cold, warm = Reading.objects.filter(kind="cache", model="tiny").order_by("id")
    assert cold.amount == 0 < warm.amount < warm.tokens == cold.tokens
    [[_, state, lanes, loaded, running, megabytes]] = tables("health")["workers"]
    assert (state, lanes, running) == ("working", "batch", 2)
    assert "tiny" in loaded and megabytes > 100

    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    found = tables("health")
    assert (found["workers"][0][1], found["now"]) == ("silent for 5 min", [[0, 0, 0]])


def test_the_admin_hears_of_news_and_nothing_more(socket_of, admin, owner, project):
    listener = socket_of(admin)
    assert listener.subscribe("admin:news")
    owner.post(f"curation/projects/{project.pk}/trees", {"prompt": "a"})
    assert listener.next("news")["data"] is None
    eventually(Worker.objects.exists)


def test_metrics_need_their_token(project, owner, admin, stranger, settings):
    def scrape(token):
        return stranger.client.get("/metrics", headers={"Authorization": f"Bearer {token}"})

    assert scrape("").status_code == 404
    settings.METRICS_TOKEN = TOKEN
    assert scrape("wrong").status_code == admin.client.get("/metrics").status_code == 404
    tokens = draw(owner, project)
    families = text_string_to_metric_families(scrape(TOKEN).text)
    found = {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}
    assert found["treadle_tokens_total", "tiny"] == tokens
    assert found["treadle_actions_total", "curation", "draw"] == 1
    assert found["treadle_jobs_ended_total", "curation.draw", "done"] == 1
    assert found["treadle_first_token_seconds_bucket", "+Inf"] == found["treadle_queue_wait_seconds_count",] == 1
    assert found["treadle_people", "member"] == 2
    assert found["treadle_jobs", "interactive", "queued"] == 0


@pytest.mark.service
def test_structured_logs_are_json_and_never_hold_secret_links(tmp_path):
    env = {"TREADLE_LOG_FORMAT": "json", "TREADLE_LOG_LEVEL": "info", **without_stock_models(tmp_path)}
    with Server(tmp_path, env) as server:
        link = server.admin_link()
        server.join(link, "ada")
        httpx.get(f"{server.url}/nowhere")
    lines = [line for line in server.output.splitlines() if line.startswith("{")]
    logged = [json.loads(line) for line in lines]
    requests = {(each["method"], each["route"], each["status"]) for each in logged if each.get("event") == "request"}
    assert requests >= {("POST", "/join/<slug:secret>/", 302), ("GET", None, 404)}
    assert [each["user"] for each in logged if each.get("event") == "audit"] == [1]
    assert all(each["time"] and each["level"] and each["logger"] for each in logged)
    assert link.split("/")[-2] not in "".join(lines)

    wrong = server.env | {"TREADLE_LOG_FORMAT": "xml"}
    run = subprocess.run([*TREADLE, "check"], env=wrong, capture_output=True, text=True)
    assert "must be one of text, json" in run.stderr
