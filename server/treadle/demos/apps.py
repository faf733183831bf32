from django.apps import AppConfig


class DemosConfig(AppConfig):
    name = "treadle.demos"

    def ready(self) -> None:
        from treadle.jobs.housekeeping import tidy

        tidy.connect(_expire_guests)


def _expire_guests(**signal: object) -> None:
    from treadle.demos.guests import expire

    expire()
