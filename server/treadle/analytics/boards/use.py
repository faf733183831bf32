"""What is used, and where."""

from django.db.models import Min, Q

from treadle.analytics.events import Events
from treadle.analytics.models import Who
from treadle.analytics.panels import Cell, Dashboard, Panel, Scope, Table
from treadle.plugins.discovery import installed
from treadle.projects.models import Project, Role


def title_of(plugin: str) -> str:
    return installed()[plugin].title if plugin in installed() else plugin.capitalize()


def actions(events: Events) -> Events:
    """The events without payments for models, since each payment is part of another action."""
    return events.keep(~events.matching(plugin="models", kind="spend"))


def _over_time(scope: Scope) -> Table:
    counts = actions(scope.usage).by("period", "plugin").count()
    return scope.split_over_time({(period, title_of(plugin)): count for (period, plugin), count in counts.items()})


def _kinds(scope: Scope) -> Table:
    groups = actions(scope.usage).by("plugin", "kind")
    people = groups.people()
    rows: list[list[Cell]] = [
        [f"{title_of(key[0])}: {key[1]}", count, people[key]] for key, count in groups.count().most_common()
    ]
    return Table(["Action", "Times", "People"], rows, ["Times"])


def _projects(scope: Scope) -> Table:
    events = actions(scope.usage)
    groups = events.keep(~events.matching(who=Who.GUEST)).by("project")
    people, names = groups.people(), _project_names(scope)
    rows: list[list[Cell]] = [
        [f"{names.get(key, 'A deleted project')} ({key[:6]})", count, people[key]]
        for key, count in groups.count().most_common()
        if key
    ]
    return Table(["Project", "Actions", "People"], rows, ["Actions"])


def _project_names(scope: Scope) -> dict[str, str]:
    """A project's name is private text, so its owner's name is shown unless the admin is a member."""
    owned = Project.objects.annotate(owner=Min("memberships__user__username", filter=Q(memberships__role=Role.OWNER)))
    names = {key.hex: f"A project of {owner or 'nobody'}" for key, owner in owned.values_list("id", "owner")}
    return names | {key.hex: name for key, name in scope.admin.memberships.values_list("project", "project__name")}


dashboard = Dashboard(
    "Use",
    [
        Panel("plugins", "Use per plugin", "Actions in each period.", _over_time),
        Panel("actions", "What people do", "Each kind of action, and how many people took it.", _kinds, "ranks"),
        Panel(
            "projects",
            "Use per project",
            "Actions of members and players. Projects that you are not in go by their owner.",
            _projects,
            "ranks",
        ),
    ],
)
