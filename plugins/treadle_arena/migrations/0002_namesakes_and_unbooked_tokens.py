import re
from collections import defaultdict
from typing import Any

from django.db import migrations, models


def number_namesakes(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("treadle_arena", "Version").objects
    agents: dict[object, dict[object, int]] = defaultdict(dict)
    for version in versions.select_related("agent").order_by("created_at", "id"):
        named = agents[version.agent.project_id, version.fields["name"]]
        if (namesake := named.setdefault(version.agent_id, len(named) + 1)) > 1:
            versions.filter(pk=version.pk).update(namesake=namesake)


def drop_stored_counts(apps: Any, schema_editor: Any) -> None:
    """The count of decided pairs is now worked out on reading, for the reader's epsilon."""
    for tournament in apps.get_model("treadle_arena", "Tournament").objects.filter(state="finished"):
        tournament.message = re.sub(r"^\d+ of \d+ pairs are decided\. ?", "", tournament.message)
        tournament.save(update_fields=["message"])


class Migration(migrations.Migration):
    dependencies = [("treadle_arena", "0001_initial")]

    operations = [
        migrations.AddField("version", "namesake", models.IntegerField(default=1)),
        migrations.AddField("game", "unbooked", models.JSONField(default=dict)),
        migrations.RunPython(number_namesakes),
        migrations.RunPython(drop_stored_counts),
    ]
