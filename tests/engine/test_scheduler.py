from types import SimpleNamespace

import torch

from treadle.backends.engine.kv_buffer import KVBuffer, Rows
from treadle.backends.engine.scheduler import Priority, Request, Scheduler


class Recorder:
    """An engine whose network only notes how many rows each step has."""

    def __init__(self):
        self.steps, self.tokens_read, self.unloaded = [], 0, False
        self.network = SimpleNamespace(forward=self.forward)

    def forward(self, batch):
        self.steps.append(sum(len(rows.tokens) for rows in batch))
        return torch.empty(0)

    def request(self, rows, priority, steps=1000):
        task = (Rows(KVBuffer(torch.empty(0), 0), 0, [0] * rows, []) for _ in range(steps))
        return Request(self, task, lambda result: None, priority)


def test_people_go_first_and_long_background_steps_come_seldom():
    engine, scheduler = Recorder(), Scheduler(working_bytes=1)
    scheduler.add(engine.request(120, Priority.BACKGROUND))
    scheduler.step()
    scheduler.add(engine.request(8, Priority.INTERACTIVE))
    for _ in range(114):
        scheduler.step()
    # A step costs 8 rows more than it has, so 56 steps of 16 take seven times as long as one of 128.
    assert engine.steps == [120, *[8] * 56] * 2 + [120]


def test_idle_work_waits_for_all_other_work_takes_short_steps_and_is_not_counted():
    engine, scheduler = Recorder(), Scheduler(working_bytes=1)
    for _ in range(3):
        scheduler.add(engine.request(15, Priority.IDLE))
    scheduler.step()
    scheduler.add(engine.request(2, Priority.BACKGROUND, steps=2))
    scheduler.add(engine.request(1, Priority.INTERACTIVE, steps=2))
    for _ in range(5):
        scheduler.step()
    assert engine.steps == [30, 2, 1, 1, 2, 30]
    assert engine.tokens_read == 6
