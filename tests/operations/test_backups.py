import json
import sqlite3
import stat
import subprocess
import zipfile

import pytest

from tests.support.server import TREADLE, Server
from tests.support.site import eventually


def treadle(server, *arguments, **env):
    return subprocess.run([*TREADLE, *map(str, arguments)], env=server.env | env, capture_output=True, text=True)


def tables(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {
            name: sorted(json.dumps(json.loads(row), sort_keys=True) for row in archive.open(name)) for name in names
        }


@pytest.fixture(scope="module")
def original(tmp_path_factory, tiny_weights):
    """A stopped install with some work in it, and a backup that was taken while it ran."""
    with Server(folder := tmp_path_factory.mktemp("original")) as server:
        api = server.join(server.admin_link(), "ada")
        api.post("models", json={"source": tiny_weights.source, "name": "tiny"})
        project = api.post("projects", json={"name": "Kept ✓"}).json()["id"]
        tree = api.post(f"curation/projects/{project}/trees", json={"prompt": "Once", "model": "tiny"}).json()["id"]
        server.tree = f"curation/trees/{tree}"
        job = api.post(f"{server.tree}/draws", json={"node": api.get(server.tree).json()["nodes"][0]["id"]}).json()[
            "job"
        ]
        eventually(lambda: api.get(f"jobs/{job['id']}").json()["state"] == "done")
        server.nodes, server.api, server.backup = api.get(server.tree).json()["nodes"], api, folder / "backup.zip"
        assert treadle(server, "backup", server.backup).returncode == 0
    return server


def test_a_backup_moves_an_install_from_sqlite_to_postgresql_row_for_row(original, postgres, tmp_path):
    moved = Server(tmp_path, {"DATABASE_URL": postgres.new_database("moved")})
    assert treadle(moved, "restore", original.backup).stderr == ""
    treadle(moved, "backup", tmp_path / "again.zip")
    assert tables(tmp_path / "again.zip") == tables(original.backup)
    with moved:
        tree = f"{moved.url}/api/v1/{original.tree}"
        assert original.api.get(tree).json()["nodes"] == original.nodes
        written = original.api.post(f"{tree}/typed", json={"node": original.nodes[1]["id"], "text": " on"}).json()
        assert written["node"] > original.nodes[-1]["id"]


def test_nothing_is_overwritten_and_a_damaged_backup_is_named(original, tmp_path):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600
    assert "already exists" in treadle(original, "backup", original.backup).stderr
    assert "not empty" in treadle(original, "restore", original.backup).stderr
    (tmp_path / "cut.zip").write_bytes(original.backup.read_bytes()[:-100])
    assert "cannot be read as a Treadle backup" in treadle(Server(tmp_path), "restore", tmp_path / "cut.zip").stderr


def test_an_upgrade_backs_up_first_and_that_older_backup_restores(original, tmp_path):
    older = Server(tmp_path)
    treadle(older, "restore", original.backup)
    treadle(older, "migrate", "sessions", "zero")
    assert "An upgrade is waiting" in treadle(older, "doctor").stdout
    with older:
        [backup] = (tmp_path / "data/backups").iterdir()
    assert "tables/sessions.session.jsonl" not in tables(backup)
    treadle(older, "restore", backup, TREADLE_DATA_DIR=str(tmp_path / "third"))
    assert sqlite3.connect(tmp_path / "third/treadle.sqlite3").execute(
        "SELECT name FROM projects_project"
    ).fetchall() == [("Kept ✓",)]


def test_the_doctor_names_the_fix(original, tmp_path):
    away = treadle(original, "backup", tmp_path / "new.zip", DATABASE_URL=f"postgresql:///none?host={tmp_path}")
    assert away.stderr.startswith("treadle: The database cannot be used")
    assert treadle(original, "doctor").returncode == 0
    ill = treadle(original, "doctor", TREADLE_SECRET_KEY="x" * 60, TREADLE_URL="http://treadle.example")
    assert ill.returncode == 1
    assert "same TREADLE_SECRET_KEY" in ill.stdout
    assert "use https://treadle.example" in ill.stdout


def test_one_setting_makes_the_deployment_check_clean(original):
    check = ["check", "--deploy", "--fail-level", "WARNING"]
    assert treadle(original, *check).returncode == 1
    assert treadle(original, *check, TREADLE_URL="https://treadle.example").stderr == ""
    assert "set TREADLE_URL" in treadle(original, "serve", "--host", "127.0.0.2").stderr
