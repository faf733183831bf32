import io
import os
import shutil
import subprocess
import sys

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.people import PASSWORD
from tests.support.server import TREADLE, Server, without_stock_models
from treadle.errors import Refused


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author") / "treadle-word-weigher"
    call_command("newplugin", "word_weigher", folder=folder, stdout=io.StringIO())
    return folder


@pytest.fixture(scope="module")
def built(package):
    """Installed by pip into a folder, which a process has on its path or not."""
    target = package.with_name("site")
    options = ["--quiet", "--no-deps", "--no-compile", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, package], check=True)
    return target


def treadle(*words, site, data, cwd=None):
    env = os.environ | {"PYTHONPATH": str(site), "TREADLE_DATA_DIR": str(data), "DATABASE_URL": "", "REDIS_URL": ""}
    return subprocess.run([*TREADLE, *words], env=env, cwd=cwd, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
def test_its_own_tests_pass_and_its_migration_is_whole(package, built, tmp_path):
    run = treadle("test", site=built, data=tmp_path, cwd=package)
    assert run.returncode == 0 and "Ran 2 tests" in run.stderr, run.stderr
    run = treadle("makemigrations", "--check", "--dry-run", site=built, data=tmp_path)
    assert run.returncode == 0, run.stdout


@pytest.mark.service
def test_it_appears_once_installed_and_removing_it_loses_nothing(built, tmp_path, tiny_weights, new_page):
    with Server(tmp_path, {"PYTHONPATH": str(built), **without_stock_models(tmp_path)}) as server:
        api = server.join(server.admin_link(), "ada")
        tiny = api.post("models", json={"source": tiny_weights.source}).json()["id"]
        api.post(f"models/{tiny}/default")
        project = api.post("projects", json={"name": "Trial"}).json()
        assert "word_weigher" in project["plugins"]
        page = new_page()
        page.goto(server.url + project["url"])
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Project").get_by_role("link", name="Word weigher").click()
        page.get_by_label("Text").fill("a b a")
        page.get_by_role("button", name="Score").click()
        expect(page.locator("t-chart .point")).to_have_count(5)
        inspect(page, "starter-plugin")
        page.close()
        [panel] = api.get("admin/dashboards/plugin-word_weigher").json()["panels"]
        assert sum(passages for _, passages in panel["rows"]) == 1
        [passage] = api.get("me/export").json()["tables"][table := "treadle_word_weigher.passage by created_by"]
        assert "".join(text for text, _ in passage["tokens"]) == "a b a"

        server.stop()
        server.env["PYTHONPATH"] = ""
        server.start()
        assert api.get("admin/dashboards/plugin-word_weigher").status_code == 404
        assert api.patch(f"projects/{project['id']}", json={"plugins": []}).is_success
        assert "not installed" in api.delete(f"projects/{project['id']}").json()["detail"]

        server.stop()
        server.env["PYTHONPATH"] = str(built)
        server.start()
        assert api.get(f"projects/{project['id']}").json()["plugins"] == ["word_weigher"]
        assert api.get("me/export").json()["tables"][table] == [passage]


@pytest.mark.parametrize(
    ("file", "fault", "problem"),
    [
        ("models.py", "import no_such_library", "failed to load (ModuleNotFoundError"),
        ("models.py", "def", "failed to load (SyntaxError"),
        ("pages.py", "urlpatterns = []", "has no page named 'home'"),
        ("api.py", "router = None", "which is no Router"),
        ("scoring.py", "topic = Topic('project', bool)", "called 'project', and so does the host"),
    ],
)
@pytest.mark.service
def test_a_broken_one_is_named_at_start_up(file, fault, problem, built, tmp_path):
    site = shutil.copytree(built, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))
    with (site / "treadle_word_weigher" / file).open("a") as source:
        print(fault, file=source)
    run = treadle("serve", "--port", "0", site=site, data=tmp_path / "data")
    assert run.stderr.startswith("treadle: The plugin 'word_weigher' ") and problem in run.stderr, run.stderr


@pytest.mark.parametrize("name", ["admin", "curation", "tree", "Big", "../up", "two words", ""])
def test_a_name_that_would_not_work_is_refused(name, tmp_path):
    with pytest.raises(Refused, match="cannot be called"):
        call_command("newplugin", name, folder=tmp_path / "new")
    assert list(tmp_path.iterdir()) == []


def test_it_overwrites_nothing(package):
    with pytest.raises(Refused, match="already holds"):
        call_command("newplugin", "other", folder=package)
