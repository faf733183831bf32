"""An install made by the first release opens whole, in place or from its backup.

make_install.py made first_release.zip. These tests use only the API, the commands and the SDK.
"""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.support.server import TREADLE, Server
from tests.support.site import eventually
from tests.upgrade.make_install import KEY

pytestmark = [pytest.mark.service, pytest.mark.model]

UNCHANGED = {
    "members": "role user_id username",
    "tree": "title nodes id parent_id kind text tokens bookmarked by comments",
    "label": "tokens selection_bits satisficing_bits intervention_bits total_bits choices steps node offered",
    "standings": "phase rows entry team moves bits rank score value text",
    "ledger": "format version seed head entries record hash kind move price drafts id text",
    "open_round": "id model terms prompt budget length hard_cap seed_hash",
    "entry": "move prompt steps kind text price spent draw drafts parts",
    "tournament": "title state plan max_trials tokens pairs imitator target standing trials correct",
    "agents": "id latest number spec name source temperature max_tokens",
    "trials": "id pair number arm guess failure lines kind text",
    "game": "id mode imitator turns",
    "search": "definition words id word ipa usage fit kept score",
    "lexicon": "id word part definition kept score vote",
    "evolution": "words rounds number shares vocabulary",
    "quotes": "total quotes id text label guess",
    "study": "format design title models rows model outcome bits tokens text",
    "tree_export": "format title nodes id parent text spans ids bits comments by",
}
"""For each recorded answer, the fields that must still be the same, at any depth."""


def only(value, fields):
    if isinstance(value, dict):
        return {name: only(each, fields) for name, each in value.items() if name in fields}
    return [only(each, fields) for each in value] if isinstance(value, list) else value


def like(new, old):
    """`new` without the fields that `old` lacks, since an answer may gain fields. Numbers may round differently."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: like(each, old[name]) for name, each in new.items() if name in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(like, new, old))
    return old if isinstance(old, float) and new == pytest.approx(old, abs=1e-3) else new


class Install(Server):
    def __init__(self, folder, **env):
        with zipfile.ZipFile(Path(__file__).with_name("first_release.zip")) as archive:
            archive.extractall(folder)
        super().__init__(folder, {"TREADLE_SECRET_KEY": KEY, "PYTHONPATH": str(folder / "plugin"), **env})
        self.recorded = json.loads((folder / "recorded.json").read_text())
        self.paths = self.recorded["paths"]

    def run(self, *arguments, cwd=None):
        done = subprocess.run(
            [*TREADLE, *arguments], env=self.env, cwd=cwd or self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def sql(self, statement):
        with closing(sqlite3.connect(self.folder / "data/treadle.sqlite3", isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def call(self, method, path, who="ada", **options):
        headers = {"Authorization": f"Bearer {self.recorded['tokens'][who]}"}
        response = httpx.request(method, f"{self.url}/api/v1/{path}", headers=headers, timeout=120, **options)
        assert response.is_success, (path, response.text)
        return response.json()

    def old(self, name):
        return self.recorded["answers"][name]["json"]

    def new(self, name):
        answer = self.recorded["answers"][name]
        return self.call("GET", answer["path"], answer["who"])

    def check_unchanged(self):
        for name, fields in UNCHANGED.items():
            old = only(self.old(name), fields.split())
            assert like(self.new(name), old) == old, name
        classified = self.recorded["classified"]
        answers = self.call("POST", f"{self.paths['classifier']}/classify", json={"texts": classified["texts"]})
        assert like(answers, classified["json"]) == classified["json"]
        assert "A piece" in httpx.get(f"{self.url}/{self.paths['piece']}").text
        tables = self.new("personal")["tables"]
        passages = "treadle_starter.passage by created_by"
        assert tables[passages] == self.old("personal")["tables"][passages]

    def play_round_to_its_results(self):
        entry, round_ = self.paths["entries"]["ann"], self.paths["open_round"]
        before = self.old("entry")
        self.call("POST", f"{entry}/decide", "ann", json={"move": before["move"], "action": "accept", "drafts": [1]})
        self.call("POST", f"{entry}/draw", "ann", json={"move": before["move"] + 1, "drafts": 2, "length": 3})
        eventually(lambda: not self.new("entry")["draw"]["drawing"])
        assert self.new("entry")["spent"] == pytest.approx(before["spent"] + 1)  # One of two drafts.
        self.call("POST", f"{round_}/advance", json={"phase": "writing"})
        eventually(lambda: self.new("open_round")["phase"] == "judging")
        self.call("POST", f"{round_}/advance", json={"phase": "judging"})
        return self.call("GET", f"{round_}/ledger")

    def verify(self, ledger):
        (self.folder / "ledger.json").write_text(json.dumps(ledger))
        return self.run("verify", "ledger.json", "--model", "tiny", "--head", ledger["head"])


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("upgraded"))
    install.sql("UPDATE sqlite_sequence SET seq = seq + 1000")  # As if each table's newest rows had been deleted.
    install.counters = dict(install.sql("SELECT name, seq FROM sqlite_sequence"))
    with install:
        yield install


def test_it_opens_in_place_unchanged_and_its_work_goes_on(upgraded):
    upgraded.check_unchanged()
    assert "The ledger holds" in upgraded.verify(upgraded.play_round_to_its_results())

    def trials():
        return sum(pair["standing"]["trials"] for pair in upgraded.new("tournament")["pairs"])

    before = trials()
    upgraded.call("POST", f"{upgraded.paths['tournament']}/resume", json={})
    eventually(lambda: trials() > before)
    upgraded.call("POST", f"{upgraded.paths['tournament']}/pause")


def test_no_migration_sets_an_id_counter_back(upgraded):
    counters = upgraded.sql("SELECT name, seq FROM sqlite_sequence")
    assert [table for table, last in counters if last < upgraded.counters.get(table, 0)] == []


def test_its_exports_import_and_verify(upgraded):
    assert "The ledger holds" in upgraded.verify(upgraded.old("ledger"))
    file = ("tree.json", json.dumps(exported := upgraded.old("tree_export")))
    [tree] = upgraded.call("POST", f"curation/projects/{upgraded.paths['project']}/imports", files={"files": file})[
        "trees"
    ]
    nodes = upgraded.call("GET", path := f"curation/trees/{tree['id']}")["nodes"]
    assert [node["text"] for node in nodes] == [node["text"] for node in exported["nodes"]]
    label = upgraded.call("GET", f"{path}/nodes/{nodes[-1]['id']}/label")
    assert label["total_bits"] == pytest.approx(upgraded.old("label")["total_bits"])


def test_its_documented_example_and_its_starter_plugin_still_run(upgraded):
    example = (upgraded.folder / "example.py").read_text().replace("http://127.0.0.1:8000", upgraded.url)
    patient = f"import httpx; httpx.Client.__init__.__kwdefaults__['timeout'] = 120\n{example}"
    env = upgraded.env | {"TREADLE_TOKEN": upgraded.recorded["tokens"]["ada"]}
    printed = subprocess.run([sys.executable, "-c", patient], env=env, stdout=subprocess.PIPE, check=True).stdout
    assert float(printed.split()[-1]) >= 0

    job = upgraded.call("POST", f"starter/projects/{upgraded.paths['project']}/passages", json={"text": "weft"})
    assert eventually(lambda: upgraded.call("GET", f"jobs/{job['id']}")["result"]) > 0
    assert "Ran 2 tests" in upgraded.run("test", cwd=upgraded.folder / "plugin")


def restores_whole(install):
    (install.folder / "data/treadle.sqlite3").unlink()
    install.run("restore", "backup.zip")
    with install:
        install.check_unchanged()
        assert install.new("open_round")["paused"]
        install.call("POST", f"{install.paths['open_round']}/resume")
        for entry in install.play_round_to_its_results()["entries"]:
            assert "restore" in [link["record"]["kind"] for link in entry]


def test_its_backup_restores_into_sqlite(tmp_path):
    restores_whole(Install(tmp_path))


def test_its_backup_restores_into_postgresql(tmp_path, postgres):
    restores_whole(Install(tmp_path, DATABASE_URL=postgres.new_database("first_release")))
