from pathlib import Path
from typing import Any

from django.db import migrations, models

from treadle.backends.engine.files import Weights


def fill(apps: Any, schema_editor: Any) -> None:
    catalogue = apps.get_model("inference", "CatalogueModel").objects.using(schema_editor.connection.alias)
    catalogue.filter(download__state="failed").update(load_failed=True)
    for model in catalogue.filter(revision="").exclude(source=""):
        if Path(model.source).is_dir():
            catalogue.filter(pk=model.pk).update(fingerprint=Weights(model.source).pinned().fingerprint)


class Migration(migrations.Migration):
    dependencies = [("inference", "0001_initial")]

    operations = [
        migrations.AddField("cataloguemodel", "fingerprint", models.CharField(blank=True, default="", max_length=64)),
        migrations.AddField("cataloguemodel", "load_failed", models.BooleanField(default=False)),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
