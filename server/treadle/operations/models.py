from django.db import models


class Install(models.Model):
    """One row, which lets a process notice that it was given another secret key than the rest."""

    key_fingerprint = models.CharField(max_length=64)


class FilePart(models.Model):
    name = models.CharField(max_length=255)
    index = models.IntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "index"], name="one_part")]
