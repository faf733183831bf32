from django.apps import AppConfig


class PartyConfig(AppConfig):
    name = "treadle_party"

    def ready(self) -> None:
        from treadle_competitions.sdk.entries import entry_changed
        from treadle_party.screens.events import publish_hand

        entry_changed.connect(publish_hand)
