from django.db import models

from treadle.sdk.projects import ProjectItem
from treadle.sdk.revisions import revision_of


class Word(ProjectItem):
    text = models.CharField(max_length=100)
    letters = models.IntegerField(null=True)

    @property
    def revision(self):
        return revision_of(self.text, self.letters)
