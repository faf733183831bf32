"""A project's agents and prompts. Any change to either is a new version."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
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
    if agents_in(project).count() >= MOST_AGENTS:
        raise Refused(f"A project can have {MOST_AGENTS} agents. Retire one first.", 409)
    spec = _checked(project, spec)
    agent = Agent.objects.create(project=project, created_by=user)
    log_activity(project, user, f"added the agent {spec.name}", agent.get_absolute_url())
    return agent.versions.create(number=1, fields=spec.model_dump(), created_by=user)


@transaction.atomic
def revise(agent: Agent, user: User | None, spec: Spec, even_if_same: bool = False) -> Version:
    if agent.is_control:
        raise Refused("The scripted control cannot be changed.", 409)
    latest, spec = Agent.objects.select_for_update().get(pk=agent.pk).latest, _checked(agent.project, spec)
    if spec == latest.spec and not even_if_same:
        return latest
    return agent.versions.create(number=latest.number + 1, fields=spec.model_dump(), created_by=user)


def retire(agent: Agent) -> None:
    """Its results stay."""
    Agent.objects.filter(pk=agent.pk, is_control=False).update(retired=True)


def current(project: Project, user: User | None, agent_id: UUID) -> Version:
    """An agent's newest version, which is a new one if its source has changed."""
    agent = Agent.objects.filter(project=project, pk=agent_id, retired=False).first()
    if agent is None:
        raise Refused(f"This project has no agent {agent_id}. It may have been retired.")
    return agent.latest if agent.is_control else revise(agent, user, agent.latest.spec)


@transaction.atomic
def control_of(project: Project) -> Version:
    agent, _ = Agent.objects.get_or_create(project=project, is_control=True)
    return agent.versions.get_or_create(number=1, defaults={"fields": CONTROL.spec.model_dump()})[0]


@transaction.atomic
def likelihood_judge(project: Project, user: User | None, model: str, **settings: Any) -> Version:
    """A local model as an agent, enrolled unless the project has the same already."""
    fields = {"name": model, "source": f"model:{model}", "judging": "likelihood", "threshold": READY_MADE_THRESHOLD}
    spec = _checked(project, Spec.model_validate(fields | settings))
    known = (agent.latest for agent in agents_in(project) if agent.latest.spec == spec)
    return next(known, None) or enrol(project, user, spec)


@transaction.atomic
def ready_made(project: Project, user: User | None) -> list[Version]:
    return [likelihood_judge(project, user, model) for model in READY_MADE]


def _checked(project: Project, spec: Spec) -> Spec:
    source = find_source(project, spec.source)
    if source.key == "control":
        raise Refused("The scripted control joins every tournament by itself.")
    if spec.judging == "likelihood" and not source.local:
        raise Refused(f"{source.title} is not a local model, so it can judge only in words.")
    if source.offered and (spec.temperature, spec.top_p) != (None, None):
        raise Refused(f"{source.title} does its own sampling. Leave the temperature and top-p empty.")
    return spec.model_copy(update={"revision": source.revision})
