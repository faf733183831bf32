from django.db import models

from treadle.sdk.projects import ProjectItem


class Word(ProjectItem):
    text = models.CharField(max_length=100)
    letters = models.IntegerField(null=True)
