from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from treadle_studies.access import require_open, study_topic
from treadle_studies.models import Study


@contextmanager
def changing(study: Study) -> Iterator[Study]:
    """An open study, afresh and locked. Its pages hear of the change."""
    with transaction.atomic():
        fresh = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        require_open(fresh)
        yield fresh
        study_topic.publish(fresh.pk, "changed")
