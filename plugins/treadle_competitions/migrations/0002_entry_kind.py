from datetime import date
from typing import Any

from django.db import migrations, models


def set_kinds(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("treadle_competitions", "Entry").objects.using(schema_editor.connection.alias)
    entries.exclude(team=None).update(kind="team")
    entries.exclude(round=None).filter(team=None).update(kind="reference")
    entries.exclude(practice_for=None).update(kind="practice")
    daily = entries.filter(kind="plugin", pseudonym__startswith="daily-")
    for pseudonym in set(daily.values_list("pseudonym", flat=True)):
        daily.filter(pseudonym=pseudonym).update(kind="daily", day=date.fromisoformat(pseudonym.removeprefix("daily-")))


class Migration(migrations.Migration):
    dependencies = [("treadle_competitions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("team", "Team"),
                    ("reference", "Reference"),
                    ("practice", "Practice"),
                    ("daily", "Daily"),
                    ("plugin", "Plugin"),
                ],
                default="plugin",
                max_length=10,
            ),
            preserve_default=False,
        ),
        migrations.AddField(model_name="entry", name="day", field=models.DateField(null=True)),
        migrations.RunPython(set_kinds, migrations.RunPython.noop),
    ]
