import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cap", models.FloatField()),
                ("spent", models.FloatField(default=0)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allowance",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CatalogueModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("language", "Language model"),
                            ("encoder", "Sentence encoder"),
                            ("clip", "CLIP model"),
                            ("chat", "Chat endpoint"),
                        ],
                        max_length=10,
                    ),
                ),
                ("source", models.CharField(blank=True, max_length=500)),
                ("revision", models.CharField(blank=True, max_length=64)),
                ("is_default", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                ("url", models.CharField(blank=True, max_length=500)),
                ("protocol", models.CharField(blank=True, max_length=10)),
                ("remote_name", models.CharField(blank=True, max_length=200)),
                ("sealed_key", models.TextField(blank=True)),
                ("window", models.IntegerField(default=0)),
                ("input_price", models.FloatField(default=0)),
                ("output_price", models.FloatField(default=0)),
                (
                    "download",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "stand_in",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="inference.cataloguemodel",
                    ),
                ),
            ],
            options={
                "ordering": ["-is_default", "id"],
            },
        ),
    ]
