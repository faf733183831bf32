import itertools

import pytest

from tests.support.people import run_jobs
from treadle.projects import registry
from treadle.sdk.agents import agents
from treadle_arena import models
from treadle_arena.plugin import plugin
from treadle_arena.science import players


@pytest.fixture(autouse=True)
def repeatable(monkeypatch):
    seeds = itertools.count()
    monkeypatch.setattr(models, "fresh_seed", lambda: b"seed %d" % next(seeds))
    monkeypatch.setattr(players, "WAITS", (0, 0, 0))


class Arena:
    """A project's arena, through the API."""

    def __init__(self, person, project):
        self.person, self.path, self.offered = person, f"arena/projects/{project.pk}", []

    def add(self, name, source, **spec):
        return self.person.post(f"{self.path}/agents", {"name": name, "source": source, **spec})["id"]

    def enrol(self, *scripts):
        self.offered += scripts
        return [self.add(script.title, f"plugin:{script.key}") for script in scripts]

    def start(self, entrants, judge=None, **plan):
        body = {"agents": entrants, "judge": judge, "plan": plan}
        return f"arena/tournaments/{self.person.post(f'{self.path}/tournaments', body)['id']}"

    def play(self, entrants, **plan):
        path = self.start(entrants, **plan)
        run_jobs()
        return self.results(path)

    def results(self, path):
        """With `claims`, the standings by "imitator>=target", and `names` by id."""
        results = self.person.get(path)
        names = {agent["id"]: agent["name"].removeprefix("Scripted ") for agent in results["agents"]}
        claims = {f"{names[p['imitator']]}>={names[p['target']]}": p["standing"] for p in results["pairs"]}
        return results | {"claims": claims, "names": names, "path": path}

    def open_game(self, person=None, **body):
        return f"arena/games/{(person or self.person).post(f'{self.path}/games', body)['id']}"


@pytest.fixture
def arena(owner, project, monkeypatch):
    arena = Arena(owner, project)
    offers = [*registry.declared("offers"), (plugin, agents.offer(lambda project: arena.offered))]
    monkeypatch.setattr(registry, "declared", lambda what: offers)
    return arena
