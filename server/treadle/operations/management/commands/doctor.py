from typing import Any

from treadle.errors import Refused
from treadle.operations.management.base import Operation


class Command(Operation):
    help = "Check the set-up, and name the fix for each problem."

    def handle(self, *args: Any, **options: Any) -> None:
        from treadle.operations.doctor import CHECKS

        problems = 0
        for name, check in CHECKS.items():
            try:
                self.say(f"ok       {name}: {check()}.")
            except Refused as problem:
                problems += 1
                self.say(f"PROBLEM  {name}: {problem}")
        if problems:
            raise SystemExit(1)
