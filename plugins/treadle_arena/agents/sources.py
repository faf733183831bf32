"""What an agent is made from: a local model, an endpoint, another plugin's agent, or the control."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.db import connection

from treadle.sdk import chat
from treadle.sdk.agents import Agent, agents
from treadle.sdk.catalogue import CatalogueModel, fetch_model, offered_models
from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena.agents.remote_calls import Payer, call_endpoint, call_plugin_agent
from treadle_arena.science.control import CONTROL
from treadle_arena.science.local import local_player
from treadle_arena.science.players import Ask, Player, Spec
from treadle_arena.science.transcript import Line

Kind = CatalogueModel.Kind
Report = Callable[[float | None, str], None]


@dataclass(frozen=True)
class Source:
    key: str
    title: str
    revision: str = ""
    model: CatalogueModel | None = None
    offered: Agent | None = None

    @property
    def local(self) -> bool:
        return self.model is not None and self.model.kind == Kind.LANGUAGE

    @property
    def endpoint(self) -> CatalogueModel | None:
        return None if self.local else self.model

    def require_allowance(self, user: User | None) -> None:
        if self.endpoint and self.endpoint.paid and not (user and chat.allowance(user) > 0):
            raise Refused(f"{self.title} costs money, and you have no allowance left. Ask the admin for one.", 403)

    def fetch(self, report: Report) -> None:
        if self.model and self.local:
            fetch_model(self.model, report)

    def player(self, spec: Spec, payer: Payer, background: bool = False) -> Player:
        if self.revision != spec.revision:
            raise Refused(f"{self.title} has changed, and trials are never pooled across a change. Start anew.", 409)
        if self.model and self.local:
            return local_player(spec, self.model.open(background))
        if self.key == "control":
            return CONTROL

        def speak(ask: Ask) -> Line:
            try:
                if self.offered:
                    return call_plugin_agent(self.offered, payer, ask)
                assert self.model
                return call_endpoint(self.model, spec, payer, ask)
            finally:
                connection.close()  # Each trial has a thread, which would otherwise leave its connection open.

        return Player(spec, speak)


def offered_sources(project: Project) -> list[Source]:
    models = filter(_can_play, [*offered_models(Kind.LANGUAGE), *offered_models(Kind.CHAT)])
    return [*map(_of_model, models), *map(_of_offer, agents.available(project))]


def find_source(project: Project, key: str) -> Source:
    """The source with this key. A retired model is still found, so that work begun with it can finish."""
    kind, _, name = key.partition(":")
    if key == "control":
        return Source(key, CONTROL.spec.name)
    if kind == "model" and (model := CatalogueModel.objects.filter(name=name).first()) and _can_play(model):
        return _of_model(model)
    if kind == "plugin" and (found := [agent for agent in agents.available(project) if agent.key == name]):
        return _of_offer(found[0])
    choices = ", ".join(source.key for source in offered_sources(project))
    raise Refused(f"This project has no source of agents called {key!r}. It has: {choices}.")


def models_of(specs: Iterable[Spec]) -> dict[str, CatalogueModel]:
    """The catalogue's models behind these agents, by source. One that has changed or gone since is left out."""
    used = {(spec.source, spec.revision) for spec in specs}
    sources = {_of_model(model): model for model in CatalogueModel.objects.all()}
    return {source.key: model for source, model in sources.items() if (source.key, source.revision) in used}


def _can_play(model: CatalogueModel) -> bool:
    return model.kind == Kind.CHAT or (model.kind == Kind.LANGUAGE and model.is_local)


def _of_model(model: CatalogueModel) -> Source:
    origin = f"{model.source} {model.revision} {model.url} {model.remote_name}"
    revision = hashlib.sha256(origin.encode()).hexdigest()[:12]
    return Source(f"model:{model.name}", model.name, revision, model=model)


def _of_offer(agent: Agent) -> Source:
    return Source(f"plugin:{agent.key}", agent.title, agent.revision, offered=agent)
