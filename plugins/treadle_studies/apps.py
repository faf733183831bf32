from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "treadle_studies"

    def ready(self) -> None:
        from treadle_competitions.sdk.entries import entry_opened
        from treadle_studies.competition_bots.entrants import start_playing

        entry_opened.connect(start_playing)
