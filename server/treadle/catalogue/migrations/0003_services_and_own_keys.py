from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inference", "0002_fingerprint_and_load_failed"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("cataloguemodel", "continuation", models.CharField(default="raw", max_length=12)),
        migrations.AddField("cataloguemodel", "accepted_settings", models.JSONField(null=True)),
        migrations.AddField("cataloguemodel", "reasons", models.BooleanField(default=False)),
        migrations.AddField("cataloguemodel", "needs_own_key", models.BooleanField(default=False)),
        migrations.CreateModel(
            "OwnKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=500)),
                ("sealed_key", models.TextField()),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="own_keys")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "url"), name="one_own_key_for_a_service")]
            },
        ),
    ]
