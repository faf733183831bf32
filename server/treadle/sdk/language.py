"""Drawing from and scoring with a language model."""

from treadle.engine.dice import noise
from treadle.engine.files import Weights
from treadle.engine.requests import (
    Alternative,
    Boundary,
    Draw,
    Facts,
    Finish,
    Growth,
    Message,
    Peek,
    Piece,
    Sampler,
    Score,
    Scores,
    Stop,
    Token,
)
from treadle.engine.window import Window
from treadle.inference.handles import LanguageModel, embed
from treadle.inference.stock import named

__all__ = [
    "Alternative",
    "Boundary",
    "Draw",
    "Facts",
    "Finish",
    "Growth",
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
