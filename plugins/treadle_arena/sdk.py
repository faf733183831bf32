"""All that other plugins may import from the arena. docs/arena.md is the guide. Nothing here checks project roles."""

from treadle_arena.agents.roster import enrol, likelihood_judge, retire
from treadle_arena.games.game_view import GameView, view_of
from treadle_arena.games.lobby import imitate, referee
from treadle_arena.games.moves import guess, leave, say
from treadle_arena.games.records import begun_in, claims
from treadle_arena.models import Game, Tournament, Trial, Version
from treadle_arena.science.batches import launch
from treadle_arena.science.local import LABELS, plain_transcript
from treadle_arena.science.plans import Plan
from treadle_arena.science.players import Spec
from treadle_arena.science.standing import Share, Standing
from treadle_arena.tournaments.exports import provenance_of
from treadle_arena.tournaments.lifecycle import delete, start
from treadle_arena.tournaments.results import Results, counted_trials, results_of

__all__ = [
    "LABELS",
    "Game",
    "GameView",
    "Plan",
    "Results",
    "Share",
    "Spec",
    "Standing",
    "Tournament",
    "Trial",
    "Version",
    "begun_in",
    "claims",
    "counted_trials",
    "delete",
    "enrol",
    "guess",
    "imitate",
    "launch",
    "leave",
    "likelihood_judge",
    "plain_transcript",
    "provenance_of",
    "referee",
    "results_of",
    "retire",
    "say",
    "start",
    "view_of",
]
