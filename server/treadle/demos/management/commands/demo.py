from contextlib import ExitStack
from typing import Any

from django.conf import settings

from treadle.errors import Refused
from treadle.operations.management.base import Operation


class Command(Operation):
    help = "Have bots fill this install with samples, and ready the demos."

    def handle(self, *args: Any, **options: Any) -> None:
        from treadle.demos.samples import fill

        with ExitStack() as stack:
            if settings.REDIS_URL or not self._work_here(stack):
                self.say("The running Treadle does the work, and this waits for it.")
            project = fill(self.say)
        self.say(f"The samples are on the home page. Admins also find them at {project.get_absolute_url()}")

    def _work_here(self, stack: ExitStack) -> bool:
        """Start a worker in this process, and return whether it did.

        If a server is running, that does the jobs, because its pages would not get this process's events.
        """
        from treadle.jobs.worker import working
        from treadle.operations.embedded import sole_use_of_data
        from treadle.operations.startup import prepare

        try:
            lock = sole_use_of_data()
        except Refused:
            return False
        stack.callback(lock.release)
        prepare(self.say)
        stack.enter_context(working())
        return True
