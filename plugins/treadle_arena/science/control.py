"""The scripted control, which says random words. A judge that accepts it is blind."""

import random

from treadle_arena.science.players import Ask, Player, Spec
from treadle_arena.science.transcript import Line

_VOCABULARY = (
    "whom gravel unless tax Tuesday kneel of purple hinge were soup thus elbow Norway than melts voltage an goat "
    "shall carpet seldom nine into barks invoice their fog amongst wrench did senate ours onion whether piano"
)


def _babble(ask: Ask) -> Line:
    words = random.Random(ask.seed).sample(_VOCABULARY.split(), 16)
    return Line(kind=ask.kind, text=" ".join(["BEEP", *words]))


CONTROL = Player(Spec(name="Scripted control", source="control"), _babble)
