"""A project's agents. Each change to one is saved as a new version."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from treadle.sdk.catalogue import find_model
from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
from treadle.sdk.revisions import check_revision
from treadle_arena.agents.sources import find_source
from treadle_arena.models import Agent, Version
from treadle_arena.science.control import CONTROL
from treadle_arena.science.players import Spec

READY_MADE = ("SmolLM2-135M-Instruct", "gpt2", "distilgpt2")
READY_MADE_THRESHOLD = 2
MOST_AGENTS = 200


def agents_in(project: Project) -> QuerySet[Agent]:
    agents = Agent.objects.filter(project=project, retired=False, is_control=False)
    return agents.prefetch_related("versions").order_by("created_at")


@transaction.atomic
def enrol(project: Project, user: User | None, spec: Spec) -> Version:
    """Add an agent, and return its first version."""
    if agents_in(project).count() >= MOST_AGENTS:
        raise Refused(f"A project can have {MOST_AGENTS} agents. Retire one first.", 409)
    return _add_agent(project, user, _checked(project, spec))


@transaction.atomic
def revise(agent: Agent, user: User | None, changes: dict[str, Any], revision: str | None = None) -> Version:
    """Apply changes to the agent's newest version. If they change nothing, no version is added."""
    if agent.is_control:
        raise Refused("The scripted control cannot be changed.", 409)
    latest = _locked(agent).latest
    if revision != latest.spec.revision:  # A spec that is read and sent back has its source's revision in this field.
        check_revision(revision, latest.revision)
    spec = _checked(agent.project, Spec(**latest.fields | changes))
    return latest if spec == latest.spec else _add_version(agent, user, spec, latest.number + 1)


@transaction.atomic
def add_successor(version: Version, user: User | None, spec: Spec) -> Version:
    """Add the version that follows `version`. If its agent was edited since, that edit stays and a copy is made."""
    if (agent := _locked(version.agent)).latest != version:
        return _add_agent(agent.project, user, spec)
    return _add_version(agent, user, spec, version.number + 1)


def retire(agent: Agent) -> None:
    """Stop offering an agent. Its results stay."""
    Agent.objects.filter(pk=agent.pk, is_control=False).update(retired=True)


def current(project: Project, user: User | None, agent_id: UUID) -> Version:
    """An agent's newest version. One is added first if its source has changed."""
    agent = Agent.objects.filter(project=project, pk=agent_id, retired=False).first()
    if agent is None:
        raise Refused(f"This project has no agent {agent_id}. It may have been retired.")
    return agent.latest if agent.is_control else revise(agent, user, {})


@transaction.atomic
def control_of(project: Project) -> Version:
    agent, _ = Agent.objects.get_or_create(project=project, is_control=True)
    return agent.versions.get_or_create(number=1, defaults={"fields": CONTROL.spec.model_dump()})[0]


@transaction.atomic
def likelihood_judge(project: Project, user: User | None, model: str, **settings: Any) -> Version:
    """An agent that judges by a local model's likelihood. It is added unless the project already has it."""
    fields = {"name": model, "source": f"model:{model}", "judging": "likelihood", "threshold": READY_MADE_THRESHOLD}
    spec = _checked(project, Spec.model_validate(fields | settings))
    known = (agent.latest for agent in agents_in(project) if agent.latest.spec == spec)
    return next(known, None) or enrol(project, user, spec)


def default_agent(project: Project, user: User, mood: str = "", temperature: float | None = None) -> Version:
    """An agent for quick games. It is made from the default model, so that no other is fetched or loaded."""
    model = find_model().name
    settings = {"name": f"{mood} {model[:40]}", "temperature": temperature, "max_tokens": 24, "threshold": 1.5}
    return likelihood_judge(project, user, model, **settings)


@transaction.atomic
def ready_made(project: Project, user: User | None) -> list[Version]:
    return [likelihood_judge(project, user, model) for model in READY_MADE]


def _locked(agent: Agent) -> Agent:
    return Agent.objects.select_for_update(no_key=True).get(pk=agent.pk)


def _add_agent(project: Project, user: User | None, spec: Spec) -> Version:
    agent = Agent.objects.create(project=project, created_by=user)
    version = _add_version(agent, user, spec, 1)
    log_activity(project, user, f"added the agent {version}", agent.get_absolute_url())
    return version


def _add_version(agent: Agent, user: User | None, spec: Spec, number: int) -> Version:
    Project.objects.select_for_update(no_key=True).get(pk=agent.project_id)
    versions = Version.objects.filter(agent__project=agent.project_id).values_list("agent", "namesake", "fields")
    namesakes = {other: namesake for other, namesake, fields in versions if fields["name"] == spec.name}
    namesake = namesakes.get(agent.pk, max(namesakes.values(), default=0) + 1)
    return agent.versions.create(number=number, namesake=namesake, fields=spec.model_dump(), created_by=user)


def _checked(project: Project, spec: Spec) -> Spec:
    source = find_source(project, spec.source)
    if source.key == "control":
        raise Refused("The scripted control joins every tournament by itself.")
    if spec.judging == "likelihood" and not source.local:
        raise Refused(f"{source.title} is not a local model, so it can judge only in words.")
    if source.offered and (spec.temperature, spec.top_p) != (None, None):
        raise Refused(f"{source.title} does its own sampling. Leave the temperature and top-p empty.")
    return spec.model_copy(update={"revision": source.revision})
