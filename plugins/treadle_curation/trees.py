"""A tree as a whole: reading it, marking its nodes, renaming and deleting it."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404

from treadle.sdk.catalogue import offered_models
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Job, cancel, describe
from treadle.sdk.live import present, recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle_curation.access import require_own, tree_topic
from treadle_curation.changes import SHOWN, Change, changing, comments_by_node
from treadle_curation.models import Cursor, Tree


def trees_in(project: Project) -> QuerySet[Tree]:
    return Tree.objects.filter(project=project, keeper="").select_related("model", "created_by").order_by("-changed_at")


def snapshot(tree: Tree) -> dict[str, Any]:
    nodes = list(tree.nodes.order_by("id").values(*SHOWN, by=F("author__username")))
    comments = comments_by_node(tree.comments.all())
    for node in nodes:
        node["comments"] = comments.get(node["id"])
    return Change(tree).describe() | {
        "nodes": nodes,
        "model": tree.model.name,
        "models": [] if tree.keeper else list(offered_models().values_list("name", flat=True)),
        "report": tree.report,
        "editable": tree.editable,
        "cursors": dict(tree.cursors.order_by("moved_at").values_list("user__username", "node")),
        "present": present(tree_topic.name(tree.pk)),
        "jobs": [describe(job).model_dump() for job in open_jobs(tree)],
    }


def mark(tree: Tree, user: User, node_ids: list[int], marks: dict[str, bool]) -> Change:
    """Marks never change what was shown, so they never lower `selection_bits`."""
    with changing(tree) as change:
        nodes = tree.nodes.select_related("author").in_bulk(node_ids)
        if len(nodes) != len(set(node_ids)):
            raise Http404
        for node in nodes.values():
            if node.parent_id is None and marks.get("hidden"):
                raise Refused("The prompt cannot be hidden.")
            for name, value in marks.items():
                setattr(node, name, value)
            change.save(node)
        for name in marks:
            record_usage(user, "curation", "mark", project=tree.project, tool=name, amount=len(nodes))
    return change


@transaction.atomic
def move(tree: Tree, user: User, node_id: int, following: bool) -> None:
    if not tree.nodes.filter(pk=node_id).exists():
        raise Http404
    Cursor.objects.update_or_create(tree=tree, user=user, defaults={"node_id": node_id})
    tree_topic.publish(tree.pk, "cursor", {"by": user.username, "node": node_id, "following": following})


def rename(tree: Tree, title: str) -> Change:
    require_own(tree, "be renamed or deleted")
    with changing(tree) as change:
        tree.title = title
        tree.save(update_fields=["title"])
    return change


@transaction.atomic
def delete(tree: Tree, user: User) -> None:
    require_own(tree, "be renamed or deleted")
    for job in open_jobs(tree):
        cancel(job)
    log_activity(tree.project, user, f"deleted the tree “{tree.title}”")
    record_usage(user, "curation", "delete", project=tree.project)
    tree.delete()
    recheck_access()


def open_jobs(tree: Tree) -> QuerySet[Job]:
    return Job.objects.filter(topic=tree_topic.name(tree.pk), state__in=Job.OPEN)
