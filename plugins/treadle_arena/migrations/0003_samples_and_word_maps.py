from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("treadle_arena", "0002_namesakes_and_unbooked_tokens")]

    operations = [
        migrations.AddField("game", "samples", models.JSONField(default=list)),
        migrations.AddField("game", "word_maps", models.JSONField(default=list)),
    ]
