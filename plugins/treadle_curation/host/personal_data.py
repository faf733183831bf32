from django.db.models import Q

from treadle.sdk.people import User
from treadle.sdk.personal import PersonalData, Rows, in_own_projects, personal_data
from treadle_curation.models import Comment, Node, Piece, Tree


def _settled_or_readable(user: User) -> Q:
    """Others can rewrite a prompt after its author has left."""
    return ~Q(kind=Node.Kind.PROMPT) | in_own_projects(user, "tree__project")


def _forget(user: User, former: str) -> None:
    Piece.objects.filter(published_by=user, byline__icontains=former).update(byline="")


personal = personal_data.offer(
    PersonalData(
        [
            Rows(Tree, "created_by", ["project", "title"], in_own_projects),
            Rows(Node, "author", ["tree", "parent", "kind", "text"], _settled_or_readable),
            Rows(Comment, "author", ["tree", "node", "text"]),
            Rows(Piece, "published_by", ["title", "byline", "stretches", "label"]),
        ],
        forget=_forget,
    )
)
