import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("treadle_competitions", "0005_warmth")]

    operations = [
        migrations.CreateModel(
            name="DailyPuzzle",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("opening", models.TextField()),
                ("theme_title", models.TextField()),
                ("theme", models.TextField()),
                ("stored_rules", models.JSONField()),
                ("par", models.IntegerField(null=True)),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="inference.cataloguemodel"
                    ),
                ),
                (
                    "encoder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="inference.cataloguemodel"
                    ),
                ),
            ],
        ),
    ]
