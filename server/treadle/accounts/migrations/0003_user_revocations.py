from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_initial")]

    operations = [migrations.AddField("user", "revocations", models.IntegerField(default=0))]
