from typing import Any

from django.db import migrations
from django.db.models import Max


def outdate(apps: Any, schema_editor: Any) -> None:
    """A classifier that was left with one label stops answering with the labels that are gone."""
    for classifier in apps.get_model("treadle_quotes", "Classifier").objects.all():
        if classifier.quotes.exclude(label="").values("label").distinct()[:2].count() < 2:
            classifier.outdated = classifier.versions.aggregate(number=Max("number", default=0))["number"]
            classifier.save(update_fields=["outdated"])


class Migration(migrations.Migration):
    dependencies = [("treadle_quotes", "0002_uploads_and_renames")]
    operations = [migrations.RunPython(outdate, migrations.RunPython.noop)]
