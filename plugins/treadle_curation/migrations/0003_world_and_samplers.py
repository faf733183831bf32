import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("treadle_curation", "0002_merges_and_earlier_prompts")]

    operations = [
        migrations.AddField("tree", "memory", models.TextField(blank=True)),
        migrations.AddField("tree", "authors_note", models.TextField(blank=True)),
        migrations.AddField("draw", "top_k", models.IntegerField(default=0)),
        migrations.AddField("draw", "min_p", models.FloatField(default=0)),
        migrations.AddField("draw", "repetition_penalty", models.FloatField(default=1)),
        migrations.AddField("draw", "repetition_window", models.IntegerField(default=256)),
        migrations.AddField("draw", "banned", models.JSONField(default=list)),
        migrations.AddField("draw", "world", models.JSONField(null=True)),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("name", models.CharField(blank=True, max_length=100)),
                ("keywords", models.JSONField(default=list)),
                ("second_keywords", models.JSONField(default=list)),
                ("condition", models.CharField(default="any", max_length=10)),
                ("always", models.BooleanField(default=False)),
                ("enabled", models.BooleanField(default=True)),
                ("priority", models.IntegerField(default=0)),
                (
                    "tree",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="treadle_curation.tree"
                    ),
                ),
            ],
        ),
    ]
