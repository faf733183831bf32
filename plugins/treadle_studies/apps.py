from django.apps import AppConfig
from django.db.models.signals import post_save


class StudiesConfig(AppConfig):
    name = "treadle_studies"

    def ready(self) -> None:
        from treadle_competitions.models import Entry
        from treadle_studies.entrants import wake

        post_save.connect(wake, Entry)
