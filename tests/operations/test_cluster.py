import json
import re
import subprocess

import psutil
import pytest
from django.test import override_settings
from websockets.sync.client import connect

from tests.support.cluster import Cluster
from tests.support.server import TREADLE, without_stock_models
from tests.support.site import PATIENCE, eventually
from treadle.analytics.models import Worker
from treadle.operations.cluster.router import ClusterRouter
from treadle.subprocesses.child import finish


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory, tiny_weights):
    folder = tmp_path_factory.mktemp("cluster")
    with Cluster(folder, postgres.new_database("cluster"), env=without_stock_models(folder)) as cluster:
        cluster.admin = cluster.join(cluster.admin_link(), "ada")
        tiny = cluster.admin.post("models", json={"source": tiny_weights.source, "name": "tiny"}).json()["id"]
        cluster.admin.post(f"models/{tiny}/default").raise_for_status()
        cluster.project = cluster.admin.post("projects", json={"name": "P"}).json()["id"]
        yield cluster


def plant(cluster):
    api = cluster.admin
    tree = api.post(f"curation/projects/{cluster.project}/trees", json={"prompt": "Once", "model": "tiny"}).json()["id"]
    return tree, api.get(f"curation/trees/{tree}").json()["nodes"][0]["id"]


def draw(cluster, tree, root):
    job = cluster.admin.post(f"curation/trees/{tree}/draws", json={"node": root, "max_tokens": 3}).json()["job"]["id"]
    return eventually(lambda: cluster.admin.get(f"jobs/{job}").json()["state"] == "done")


def address_of(worker):
    return eventually(lambda: re.search(r"its models at (\S+)\n", worker.output))[1]


def holds_tiny(cluster, address):
    with override_settings(SECRET_KEY=cluster.env["TREADLE_SECRET_KEY"]):
        statuses = finish(ClusterRouter().stream_from(Worker(address=address), "status"))
    return any("tiny" in status["weights"].source for status in statuses)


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


def test_a_trees_calls_all_go_to_one_worker_and_unload_reaches_both(cluster):
    api = cluster.admin
    [tiny] = [model["id"] for model in api.get("models").json() if model["name"] == "tiny"]

    def holders():
        return {address for address in addresses if holds_tiny(cluster, address)}

    def use(tree, root):
        for _ in range(3):  # nginx alternates the web processes, and either worker may take a job.
            api.post(f"curation/trees/{tree}/price", json={"node": root, "text": " upon"}).raise_for_status()
            draw(cluster, tree, root)

    addresses, used = set(map(address_of, cluster.workers)), {}
    for _ in range(30):
        api.post(f"models/{tiny}/unload").raise_for_status()
        assert not holders()
        use(*(tree := plant(cluster)))
        [holder] = holders()
        used[holder] = tree
        if len(used) == 2:
            break
    for tree in used.values():
        use(*tree)
    assert holders() == addresses
    api.post(f"models/{tiny}/unload")
    assert not holders()


def test_a_worker_given_a_model_takes_its_calls_and_stops_cleanly(cluster):
    special, tree = cluster._treadle("special", "worker", "--lane", "batch", "--model", "tiny"), plant(cluster)
    with special:
        eventually(lambda: draw(cluster, *tree) and holds_tiny(cluster, address_of(special)))
    assert special.process.returncode == 0
    draw(cluster, *tree)
