from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "treadle.catalogue"
    label = "inference"  # Tables, migrations and backups store this name.
