"""The players of one job, each made once from an agent's stored version."""

from dataclasses import dataclass, field

from treadle.sdk.projects import Project
from treadle_arena.agents.remote_calls import Payer
from treadle_arena.agents.sources import Source, find_source
from treadle_arena.models import Version
from treadle_arena.science.estimates import Price, trial_price
from treadle_arena.science.players import Player
from treadle_arena.science.prompts import Prompts, Rules
from treadle_arena.science.seats import Cast


@dataclass
class PlayerRegistry:
    project: Project
    payer: Payer
    rules: Rules
    prompts: Prompts
    fixed_judge: Version | None = None
    background: bool = True
    sources: dict[str, Source] = field(default_factory=dict)
    """The sources of the players made so far."""
    _players: dict[int, Player] = field(default_factory=dict)

    def player(self, version: Version) -> Player:
        if version.pk not in self._players:
            key = version.spec.source
            if key not in self.sources:
                self.sources[key] = find_source(self.project, key)
            self._players[version.pk] = self.sources[key].player(version.spec, self.payer, self.background)
        return self._players[version.pk]

    def cast(self, imitator: Version, target: Version) -> Cast:
        judge = self.player(self.fixed_judge) if self.fixed_judge else None
        return Cast(self.player(imitator), self.player(target), judge, self.rules, self.prompts)

    def price(self, imitator: Version, target: Version) -> Price:
        cast = self.cast(imitator, target)
        return trial_price(cast, {key: each.endpoint.cost for key, each in self.sources.items() if each.endpoint})
