from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import F, QuerySet
from ninja import Field, Router, Schema
from pydantic import StringConstraints

from treadle.accounts.authentication import Request
from treadle.addresses import shareable_url
from treadle.projects import actions
from treadle.projects.access import project_for
from treadle.projects.models import Activity, Membership, Project, Role
from treadle.revisions import Revised

router = Router()

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]


class NewProject(Schema):
    name: Name
    description: Description = ""


class ProjectChange(Revised):
    name: Name | None = None
    description: Description | None = None
    plugins: list[str] | None = None
    archived: bool | None = None


class ProjectOut(Schema):
    id: UUID
    name: str
    description: str
    plugins: list[str]
    archived: bool
    role: Role
    revision: str
    url: str = Field(alias="get_absolute_url")


class RoleChoice(Schema):
    role: Role


class RoleChange(RoleChoice, Revised):
    pass


class NewMember(RoleChoice):
    username: str


class MemberOut(RoleChoice):
    user_id: int
    revision: str
    username: str = Field(alias="user.username")


class ActivityOut(Schema):
    username: str | None = Field(None, alias="user.username")
    text: str
    url: str
    at: datetime


class Link(Schema):
    url: str


@router.get("", response=list[ProjectOut])
def list_projects(request: Request) -> QuerySet[Project]:
    mine = Project.objects.filter(memberships__user=request.user)
    return mine.annotate(role=F("memberships__role")).order_by("-created_at")  # type: ignore[no-redef]


@router.post("", response=ProjectOut)
def create_project(request: Request, body: NewProject) -> Project:
    return actions.create(request.user, body.name, body.description)


@router.get("/{uuid:project_id}", response=ProjectOut)
def get_project(request: Request, project_id: UUID) -> Project:
    return project_for(request.user, project_id)


@router.patch("/{uuid:project_id}", response=ProjectOut)
def change_project(request: Request, project_id: UUID, body: ProjectChange) -> Project:
    """Rename, archive or restore a project, or choose its plugins."""
    project = project_for(request.user, project_id, Role.OWNER, archived_too=True)
    actions.change(project, request.user, **body.model_dump())
    return project


@router.delete("/{uuid:project_id}")
def delete_project(request: Request, project_id: UUID) -> None:
    """Delete a project and all that it holds, for good."""
    actions.delete(project_for(request.user, project_id, Role.OWNER, archived_too=True), request.user)


@router.get("/{uuid:project_id}/activity", response=list[ActivityOut])
def activity(request: Request, project_id: UUID) -> QuerySet[Activity]:
    """The latest 200 entries, newest first."""
    return project_for(request.user, project_id).activity.select_related("user").order_by("-id")[:200]


@router.get("/{uuid:project_id}/members", response=list[MemberOut])
def members(request: Request, project_id: UUID) -> QuerySet[Membership]:
    return project_for(request.user, project_id).memberships.select_related("user").order_by("id")


@router.post("/{uuid:project_id}/members")
def add_member(request: Request, project_id: UUID, body: NewMember) -> None:
    actions.add_member(project_for(request.user, project_id, Role.OWNER), request.user, body.username, body.role)


@router.patch("/{uuid:project_id}/members/{int:user_id}")
def set_role(request: Request, project_id: UUID, user_id: int, body: RoleChange) -> None:
    project = project_for(request.user, project_id, Role.OWNER, archived_too=True)
    actions.set_role(project, request.user, user_id, body.role, body.revision)


@router.delete("/{uuid:project_id}/members/{int:user_id}")
def remove_member(request: Request, project_id: UUID, user_id: int) -> None:
    """Owners can remove anyone, and anyone can leave."""
    needed = Role.VIEWER if user_id == request.user.pk else Role.OWNER
    actions.set_role(project_for(request.user, project_id, needed, archived_too=True), request.user, user_id, None)


@router.post("/{uuid:project_id}/invitations", response=Link)
def invite(request: Request, project_id: UUID, body: RoleChoice) -> Link:
    """A link that lets one person in, with a new account if they need one."""
    path = actions.invite(project_for(request.user, project_id, Role.OWNER), request.user, body.role)
    return Link(url=shareable_url(request, path))


@router.delete("/{uuid:project_id}/invitations")
def withdraw_invitations(request: Request, project_id: UUID) -> None:
    """Stop all unused links from working."""
    project_for(request.user, project_id, Role.OWNER, archived_too=True).invitations.all().delete()
