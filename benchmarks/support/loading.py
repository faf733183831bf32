"""What it takes to load a model, in a model process of its own."""

import re
import time
from pathlib import Path

from benchmarks.support.drawing import TOKENS
from benchmarks.support.prose import prose
from treadle.sdk.language import Draw, Stop, Weights
from treadle.subprocesses.child import Child

SERVICE = "treadle.backends.engine.service"


def load_and_draw(weights: Weights) -> tuple[float, float]:
    """The seconds until the model is ready, and the process's peak in MB once it has drawn the main case twice."""
    weights.fetch()
    child = Child("model")
    try:
        start = time.perf_counter()
        child.call(f"{SERVICE}:facts", weights)
        seconds = time.perf_counter() - start
        context = [piece.id for piece in child.call(f"{SERVICE}:encode", weights, prose(0, 64), True)][:512]
        for turn in range(2):
            child.call(
                f"{SERVICE}:draw", weights, Draw(context, [bytes([turn, i]) for i in range(8)], Stop(TOKENS)), False
            )
        status = Path(f"/proc/{child.call('os:getpid')}/status").read_text()
    finally:
        child.kill()
    return seconds, int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024
