"""Starting, listing, renaming and deleting trees."""

from django.db import transaction
from django.db.models import QuerySet

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import Job, cancel
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle.sdk.revisions import check_revision
from treadle_curation.access import require_own, tree_topic
from treadle_curation.models import Node, Tree
from treadle_curation.science import places
from treadle_curation.trees.changes import Change, changing
from treadle_curation.trees.prompts import set_prompt


def trees_in(project: Project) -> QuerySet[Tree]:
    return Tree.objects.filter(project=project, keeper="").select_related("model", "created_by").order_by("-changed_at")


def rename(tree: Tree, title: str, revision: str | None) -> Change:
    require_own(tree, "be renamed or deleted")
    with changing(tree) as change:
        check_revision(revision, tree.title_revision)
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


@transaction.atomic
def create_tree(
    project: Project, user: User | None, model: CatalogueModel, prompt: str, title: str = "", policy: str = ""
) -> Tree:
    """Start a tree. `policy` is the key of an `AccessPolicy`, which makes it a borrowed tree with a fixed prompt."""
    title = title.strip() or _title_from(prompt)
    tree = Tree.objects.create(
        project=project, created_by=user, model=model, title=title, keeper=policy, frozen=bool(policy)
    )
    root = Node(tree=tree, author=user, kind=Node.Kind.PROMPT, place=places.START)
    set_prompt(root, prompt)
    root.save()
    if not policy:
        log_activity(project, user, f"started the tree “{title}”", tree.get_absolute_url())
    record_usage(user, "curation", "plant", project=project, model=model.name)
    return tree


def _title_from(prompt: str) -> str:
    words = prompt.lstrip()[:200].partition("\n")[0].split()
    return (" ".join(words[:6])[:60].rstrip(".,;:") + ("…" if len(words) > 6 else "")) or "Untitled"
