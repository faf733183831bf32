"""The drafts that were passed over at the steps which an edited version took from an older one."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from treadle_curation.models import Node, Tree
from treadle_curation.science.steps import choices_of

MOST_CHOICES = 100


def passed_over(tree: Tree, node_id: int) -> QuerySet[Node]:
    choices = choices_of(get_object_or_404(tree.nodes, pk=node_id))[-MOST_CHOICES:]
    drafts = tree.nodes.filter(kind=Node.Kind.SAMPLED, state=Node.State.DONE, hidden=False, is_rest=False)
    there = drafts.filter(place__in={taken.place for taken in choices})
    return there.exclude(fingerprint__in={taken.fingerprint for taken in choices}).order_by("id")
