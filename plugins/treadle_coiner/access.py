"""Who may see and change the coiner's objects."""

from typing import TypeVar
from uuid import UUID

from treadle.sdk.errors import Refused
from treadle.sdk.people import User, Visitor
from treadle.sdk.projects import Project, ProjectItem, Role, item_for, project_for
from treadle_coiner.models import Word

Item = TypeVar("Item", bound=ProjectItem)


def coiner_for(user: Visitor, project_id: UUID, role: Role = Role.VIEWER) -> Project:
    return project_for(user, project_id, role, "coiner")


def removable(user: User, kind: type[Item], item_id: UUID) -> Item:
    """Whoever made a thing can remove it, and so can the project's owners."""
    item = item_for(user, kind, item_id, Role.EDITOR)
    return item if item.created_by_id == user.pk else item_for(user, kind, item_id, Role.OWNER)


def may_remove(user: User, project: Project, word: Word) -> bool:
    """Whoever coined or kept a word can take it out of the lexicon, and so can the project's owners."""
    return project.editable and (project.role == Role.OWNER or user.pk in (word.created_by_id, word.kept_by_id))


def player_for(user: User, word_id: UUID) -> Word:
    """A word to vote on or guess, which viewers can do too."""
    word = item_for(user, Word, word_id)
    if word.project.archived:
        raise Refused("This project is archived. An owner can restore it in the settings.", 409)
    return word
