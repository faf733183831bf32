from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("treadle_competitions", "0002_entry_kind"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="taken_back",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="as_guest",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="disqualified",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="restored",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="round",
            name="pause_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="round",
            name="paused_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="scorer_title",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="round",
            name="stored_published_terms",
            field=models.JSONField(null=True),
        ),
    ]
