from types import SimpleNamespace

import torch

from treadle.backends.engine.batching import Batcher, Work
from treadle.backends.engine.sheet import Rows


def endless(rows):
    while True:
        yield Rows(SimpleNamespace(states=None), 0, [0] * rows, [0] * rows, [])


def test_people_go_first_and_long_background_steps_come_seldom():
    steps = []

    def forward(batch):
        steps.append(len(batch[0].tokens))
        return torch.empty(0)

    engine = SimpleNamespace(network=SimpleNamespace(forward=forward), tokens_read=0)
    batcher = Batcher(working_bytes=1)
    batcher.work.append(Work(engine, endless(120), print, print, background=True))
    batcher.step()
    batcher.work.append(Work(engine, endless(8), print, print))
    for _ in range(114):
        batcher.step()
    # A step costs 8 rows more than it has, so 56 steps of 16 take seven times as long as one of 128.
    assert steps == [120, *[8] * 56] * 2 + [120]
