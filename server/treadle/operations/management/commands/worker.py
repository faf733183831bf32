from argparse import ArgumentParser
from typing import Any

from treadle.jobs.models import Lane
from treadle.operations.management.base import Operation

LANES = [Lane.INTERACTIVE.value, Lane.BATCH.value]


class Command(Operation):
    help = "Run jobs and models as part of a cluster."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", choices=LANES, help="take only these jobs; default both")
        parser.add_argument("--model", action="append", default=[], help="run only this model; may be repeated")
        parser.add_argument("--host", help="its address for other processes; default the one that reaches PostgreSQL")
        parser.add_argument("--port", type=int, default=0, help="default any free one")

    def handle(
        self, *args: Any, lane: str | None, model: list[str], host: str | None, port: int, **options: Any
    ) -> None:
        from treadle.operations.cluster.processes import worker

        worker([lane] if lane else LANES, model, host, port, self.say)
