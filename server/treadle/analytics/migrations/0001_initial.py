import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Block",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.CharField(max_length=40)),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
                ("labels", models.JSONField()),
                ("projects", models.BinaryField()),
                ("rows", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("lanes", models.JSONField()),
                ("running", models.IntegerField()),
                ("loaded", models.JSONField()),
                ("memory_mb", models.FloatField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "who",
                    models.CharField(
                        choices=[
                            ("member", "Member"),
                            ("player", "Player"),
                            ("guest", "Guest"),
                            ("nobody", "Nobody"),
                            ("sample", "Sample"),
                        ],
                        default="member",
                        max_length=10,
                    ),
                ),
                ("plugin", models.CharField(max_length=40)),
                ("kind", models.CharField(max_length=40)),
                ("tool", models.CharField(blank=True, max_length=80)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("tokens", models.IntegerField(default=0)),
                ("amount", models.FloatField(default=0)),
                ("packed", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["user", "at"], name="reading_of_user"),
                    models.Index(condition=models.Q(("packed", False)), fields=["id"], name="reading_loose"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "who",
                    models.CharField(
                        choices=[
                            ("member", "Member"),
                            ("player", "Player"),
                            ("guest", "Guest"),
                            ("nobody", "Nobody"),
                            ("sample", "Sample"),
                        ],
                        default="member",
                        max_length=10,
                    ),
                ),
                ("plugin", models.CharField(max_length=40)),
                ("kind", models.CharField(max_length=40)),
                ("tool", models.CharField(blank=True, max_length=80)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("tokens", models.IntegerField(default=0)),
                ("amount", models.FloatField(default=0)),
                ("packed", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["user", "at"], name="usage_of_user"),
                    models.Index(condition=models.Q(("packed", False)), fields=["id"], name="usage_loose"),
                ],
            },
        ),
    ]
