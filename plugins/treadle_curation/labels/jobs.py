"""The job that prices imported text."""

from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import Job, JobKind, Lane, Run, enqueue
from treadle.sdk.people import User
from treadle_curation.access import tree_topic
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Tree
from treadle_curation.trees.lifecycle import open_jobs
from treadle_curation.trees.paths import path_to


def start_pricing(tree: Tree, user: User, node_id: int) -> Job:
    path_to(tree, node_id, Node.objects.only("tree", "parent"))
    arguments = {"tree": str(tree.pk), "node": node_id}
    running = next((job for job in open_jobs(tree).filter(kind=pricing_job.name) if job.arguments == arguments), None)
    return running or enqueue(pricing_job, arguments, user=user, project=tree.project, topic=tree_topic.name(tree.pk))


def _price(run: Run) -> None:
    tree = Tree.objects.select_related("model").filter(pk=run.arguments["tree"]).first()
    if tree and tree.nodes.filter(pk=run.arguments["node"]).exists():
        fetch_model(tree.model, run.report)
        priced_path_to(tree, run.arguments["node"], run.report)


pricing_job = JobKind("curation.price", _price, Lane.BATCH, seconds=3600)
