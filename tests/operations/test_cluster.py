import json
import subprocess

import psutil
import pytest
from websockets.sync.client import connect

from tests.support.cluster import Cluster
from tests.support.server import TREADLE
from tests.support.site import PATIENCE, eventually


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory, tiny_weights):
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres.new_database("cluster")) as cluster:
        cluster.admin = cluster.join(cluster.admin_link(), "ada")
        cluster.admin.post("models", json={"source": tiny_weights.source, "name": "tiny"}).raise_for_status()
        cluster.project = cluster.admin.post("projects", json={"name": "P"}).json()["id"]
        yield cluster


def plant(cluster):
    api = cluster.admin
    tree = api.post(f"curation/projects/{cluster.project}/trees", json={"prompt": "Once", "model": "tiny"}).json()["id"]
    return tree, api.get(f"curation/trees/{tree}").json()["nodes"][0]["id"]


def test_drafts_stream_through_nginx_and_prices_come_from_a_worker(cluster):
    api, (tree, root) = cluster.admin, plant(cluster)
    headers = {"Authorization": api.headers["Authorization"], "Origin": cluster.url}
    with connect(f"wss{cluster.url[5:]}/live/", ssl=cluster.trust, additional_headers=headers) as socket:
        socket.send(json.dumps({"action": "subscribe", "topic": f"tree:{tree}"}))
        assert json.loads(socket.recv(PATIENCE))["kind"] == "subscribed"
        api.post(f"curation/trees/{tree}/draws", json={"node": root})
        eventually(lambda: json.loads(socket.recv(PATIENCE))["kind"] == "growth")
    assert api.post(f"curation/trees/{tree}/price", json={"node": root, "text": " upon"}).json()["total_bits"] > 0
    assert [psutil.Process(web.process.pid).children() for web in cluster.webs] == [[], []]
    doctor = subprocess.run([*TREADLE, "doctor"], env=cluster.env, capture_output=True, text=True)
    assert doctor.returncode == 0, doctor.stdout


def test_a_worker_given_a_model_takes_its_calls_and_stops_cleanly(cluster):
    special = cluster._treadle("special", "worker", "--lane", "batch", "--model", "tiny")
    with special:
        tree, root = plant(cluster)
        job = cluster.admin.post(f"curation/trees/{tree}/draws", json={"node": root}).json()["job"]["id"]
        eventually(lambda: cluster.admin.get(f"jobs/{job}").json()["state"] == "done")
        assert len(psutil.Process(special.process.pid).children()) == 1
    assert special.process.returncode == 0
