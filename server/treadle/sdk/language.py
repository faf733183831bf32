"""Drawing from and scoring with a language model."""

from treadle.backends.engine.dice import noise
from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import (
    Alternative,
    Boundary,
    Draw,
    Facts,
    Finish,
    Growth,
    Healing,
    Message,
    Peek,
    Piece,
    Sampler,
    Score,
    Scores,
    Stop,
    Token,
)
from treadle.backends.engine.window import Window
from treadle.catalogue.handles import LanguageModel, embed
from treadle.catalogue.stock import named

__all__ = [
    "Alternative",
    "Boundary",
    "Draw",
    "Facts",
    "Finish",
    "Growth",
    "Healing",
    "LanguageModel",
    "Message",
    "Peek",
    "Piece",
    "Sampler",
    "Score",
    "Scores",
    "Stop",
    "Token",
    "Weights",
    "Window",
    "embed",
    "named",
    "noise",
]
