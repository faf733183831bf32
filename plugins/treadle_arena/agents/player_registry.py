"""From stored versions to players, for one stretch of work."""

from dataclasses import dataclass, field

from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena.agents.sources import Source, find_source
from treadle_arena.models import Version
from treadle_arena.science.estimates import Price, trial_price
from treadle_arena.science.players import Player
from treadle_arena.science.prompts import Prompts, Rules
from treadle_arena.science.seats import Cast


@dataclass
class PlayerRegistry:
    project: Project
    user: User | None
    """Who pays."""
    rules: Rules
    prompts: Prompts
    fixed_judge: Version | None = None
    background: bool = True
    sources: dict[str, Source] = field(default_factory=dict)
    """Those that have been cast so far."""
    _players: dict[int, Player] = field(default_factory=dict)

    def player(self, version: Version) -> Player:
        if version.pk not in self._players:
            key = version.spec.source
            if key not in self.sources:
                self.sources[key] = find_source(self.project, key)
            self._players[version.pk] = self.sources[key].player(version.spec, self.user, self.background)
        return self._players[version.pk]

    def cast(self, imitator: Version, target: Version) -> Cast:
        judge = self.player(self.fixed_judge) if self.fixed_judge else None
        return Cast(self.player(imitator), self.player(target), judge, self.rules, self.prompts)

    def price(self, imitator: Version, target: Version) -> Price:
        cast = self.cast(imitator, target)
        return trial_price(cast, {key: each.endpoint.cost for key, each in self.sources.items() if each.endpoint})
