"""How another plugin lends people a tree under its own roles, as a competition does to a team."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from django.http import Http404

from treadle.sdk.people import Visitor
from treadle.sdk.registries import Registry
from treadle_curation.models import Draw, Tree


@dataclass(frozen=True)
class BorrowedTree:
    editable: bool
    title: str
    url: str
    """The page that the tree belongs to."""
    terms: str = ""
    """What its writers must keep to, in a sentence."""
    temperature: float | None = None
    """That of every draw, with nothing truncated, if the keeper fixes it."""
    due_at: datetime | None = None
    hand_in: str = ""
    """An API path that takes a path of the tree, by POST with its last `node`.

    GET with `?node=` gives two sentences: the `obstacle` to that, if any, and the `standing` of what is handed in.
    """
    news: str = ""
    topic: str = ""
    """Its events tell the page that the `news` or `due_at` may have changed."""


class AccessPolicy(Protocol):
    @property
    def key(self) -> str: ...

    def admit(self, user: Visitor, tree: Tree) -> BorrowedTree:
        """Raise Http404 unless `user` may see the tree."""

    def allow_draw(self, tree: Tree, draw: Draw, drafts: int) -> None:
        """Raise `Refused` to forbid a draw. Called in the transaction that would store it."""


access_policies: Registry[AccessPolicy] = Registry("tree access_policies")


def policy_of(tree: Tree) -> AccessPolicy:
    for keeper in access_policies.available(tree.project):
        if keeper.key == tree.keeper:
            return keeper
    raise Http404
