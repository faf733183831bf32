"""The loom's part in exporting a person's data and deleting their account."""

from django.db.models import Q

from treadle.sdk.people import User
from treadle.sdk.personal import PersonalData, Rows, in_own_projects, personal_data
from treadle_curation.models import Comment, Node, Piece, Tree


def _still_theirs(user: User) -> Q:
    """Leave out prompts in projects that the person has left, since others may have rewritten them."""
    return ~Q(kind=Node.Kind.PROMPT) | in_own_projects(user, "tree__project")


def _forget(user: User, former: str) -> None:
    Piece.objects.filter(published_by=user, byline__icontains=former).update(byline="")


personal = personal_data.offer(
    PersonalData(
        [
            Rows(Tree, "created_by", ["project", "title"], in_own_projects),
            Rows(Node, "author", ["tree", "parent", "kind", "text"], _still_theirs),
            Rows(Comment, "author", ["tree", "node", "text"]),
            Rows(Piece, "published_by", ["title", "byline", "stretches", "label"]),
        ],
        forget=_forget,
    )
)
