"""Changes to projects and their members."""

from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404

from treadle.accounts.invitations import invite as make_link
from treadle.accounts.models import Policy, User
from treadle.errors import Refused
from treadle.plugins.discovery import installed
from treadle.plugins.switches import enabled
from treadle.projects.activity import log_activity
from treadle.projects.models import Membership, Project, Role
from treadle.projects.signals import access_changed, project_created, project_deleting
from treadle.revisions import check_revision


@transaction.atomic
def create(user: User, name: str, description: str = "") -> Project:
    if user.kind != User.Kind.MEMBER:
        raise Refused("Only members can make projects. Ask the admin for an invitation.", 403)
    project = Project.objects.create(name=name, description=description, plugins=list(installed()))
    project.role = Role.OWNER
    Membership.objects.create(project=project, user=user, role=project.role)
    log_activity(project, user, "created the project")
    project_created.send(Project, project=project, user=user)
    return project


@transaction.atomic
def change(
    project: Project,
    user: User,
    name: str | None = None,
    description: str | None = None,
    plugins: list[str] | None = None,
    archived: bool | None = None,
    revision: str | None = None,
) -> None:
    project.refresh_from_db(from_queryset=Project.objects.select_for_update())
    check_revision(revision, project.revision)
    if name is not None and name != project.name:
        log_activity(project, user, f"renamed the project to “{name}”")
        project.name = name
    if description is not None:
        project.description = description
    if plugins is not None:
        _switch(project, user, plugins)
    if archived is not None and archived != project.archived:
        log_activity(project, user, "archived the project" if archived else "restored the project")
        project.archived = archived
    project.save()


def _switch(project: Project, user: User, wanted: list[str]) -> None:
    known = enabled()
    for name in wanted:
        if name not in known:
            raise Refused(f"No plugin is called {name!r}.")
        if missing := [known[needed].title for needed in known[name].requires if needed not in wanted]:
            raise Refused(f"{known[name].title} needs {' and '.join(missing)} to be on as well.")
    for name, plugin in known.items():
        if (name in wanted) != project.uses(name):
            log_activity(project, user, f"switched {plugin.title} {'on' if name in wanted else 'off'}")
    # The project keeps its setting for a plugin that is uninstalled or off for everyone, in case it returns.
    project.plugins = sorted({*wanted, *(name for name in project.plugins if name not in known)})
    access_changed.send(Project, user=None)


def delete(project: Project, user: User) -> None:
    try:
        with transaction.atomic():
            project_deleting.send(Project, project=project, user=user)
            project.delete()
    except IntegrityError as error:
        raise Refused(
            "Nothing was deleted: the project holds work that is brand new, or whose plugin is not installed.", 409
        ) from error
    access_changed.send(Project, user=None)


@transaction.atomic
def invite(project: Project, user: User, role: Role) -> str:
    log_activity(project, user, f"made an invitation link for one {role}")
    return make_link(user, project, role)


@transaction.atomic
def add_member(project: Project, user: User, name: str, role: Role) -> None:
    person = User.objects.filter(username__iexact=name, kind=User.Kind.MEMBER, is_active=True).first()
    if person is None:
        how = "send them" if Policy.current().lets_invite(user) else "ask the admin to send them"
        raise Refused(f"No member is called {name!r}. Check the spelling, or {how} an invitation link.")
    if not Membership.objects.get_or_create(project=project, user=person, defaults={"role": role})[1]:
        raise Refused(f"{person} is already in this project.", 409)
    log_activity(project, user, f"added {person} as {role}")


@transaction.atomic
def set_role(project: Project, user: User, member_id: int, role: Role | None, revision: str | None = None) -> None:
    """Give a member another role, or with None remove them."""
    Project.objects.select_for_update().get(pk=project.pk)
    membership = get_object_or_404(project.memberships.select_related("user"), user=member_id)
    check_revision(revision, membership.revision)
    if role != Role.OWNER:
        if not project.memberships.filter(role=Role.OWNER).exclude(user=member_id).exists():
            raise Refused("A project needs an owner. Make someone else an owner first.", 409)
        # Their invitations end, so that a former owner cannot come back through a link that they kept.
        project.invitations.filter(created_by=member_id).delete()
    if role is None:
        membership.delete()
        log_activity(project, user, "left" if user == membership.user else f"removed {membership.user}")
    else:
        membership.role = role
        membership.save()
        log_activity(project, user, f"made {membership.user} {role}")
    access_changed.send(Project, user=membership.user)
