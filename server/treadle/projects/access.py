"""Access checks for a project and its contents. Pages, the API and sockets all use them. Outsiders get 404."""

from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from treadle.accounts.models import User, Visitor
from treadle.errors import Refused
from treadle.plugins.discovery import owning
from treadle.projects.models import Membership, Project, ProjectItem, Role

Item = TypeVar("Item", bound=ProjectItem)


def project_for(
    user: Visitor,
    project_id: UUID | str,
    role: Role = Role.VIEWER,
    plugin: str | None = None,
    archived_too: bool = False,
) -> Project:
    """The project, if `user` has at least `role` in it and `plugin` is on. An archived project is read-only."""
    if user.pk is None:
        raise Http404
    membership = get_object_or_404(Membership.objects.select_related("project"), project=project_id, user=user.pk)
    project = membership.project
    project.role = Role(membership.role)
    if plugin and not project.uses(plugin):
        raise Refused("This plugin is switched off in the project. An owner can switch it on in the settings.", 404)
    if not project.role.covers(role):
        raise Refused(f"That takes the {role} role, and yours here is {project.role}. Ask an owner.", 403)
    if project.archived and role != Role.VIEWER and not archived_too:
        raise Refused("This project is archived. An owner can restore it in the settings.", 409)
    return project


def item_for(user: Visitor, items: type[Item] | QuerySet[Item], item_id: UUID | str, role: Role = Role.VIEWER) -> Item:
    """One of a plugin's objects, under the rules of its project."""
    item: Item = get_object_or_404(items, pk=item_id)
    plugin = owning(type(item).__module__)
    item.project = project_for(user, item.project_id, role, plugin.name if plugin else None)
    return item


def can_manage(user: User, project: Project) -> bool:
    """A guest owns their sandbox, but may only use the demos in it."""
    return project.role == Role.OWNER and not user.is_guest
