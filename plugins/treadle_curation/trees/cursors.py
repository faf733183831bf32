"""Where each person stands in a tree."""

from django.db import transaction
from django.http import Http404

from treadle.sdk.people import User
from treadle_curation.access import tree_topic
from treadle_curation.models import Cursor, Tree


@transaction.atomic
def move(tree: Tree, user: User, node_id: int, following: bool) -> None:
    if not tree.nodes.filter(pk=node_id).exists():
        raise Http404
    Cursor.objects.update_or_create(tree=tree, user=user, defaults={"node_id": node_id})
    tree_topic.publish(tree.pk, "cursor", {"by": user.username, "node": node_id, "following": following})
