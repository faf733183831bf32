from pathlib import Path

from tests.support.cluster import Cluster
from tests.support.contest import Contest
from tests.support.server import without_stock_models


def test_a_competition_plays_to_the_end_while_each_process_is_killed_in_turn(postgres, tmp_path, tiny_weights):
    with Cluster(tmp_path, postgres.new_database("kills"), env=without_stock_models(tmp_path)) as cluster:
        admin = cluster.join(cluster.admin_link(), "ada")
        contest = Contest(admin, cluster.join, Path(tiny_weights.source), cluster.trust)
        contest.progress()
        for process in [*cluster.webs, *cluster.workers, cluster.redis]:
            process.kill()
            process.start()
            contest.progress()
        assert contest.finish(tmp_path) == {"lost_writes": 0, "double_charges": 0, "second_looks": 0}
