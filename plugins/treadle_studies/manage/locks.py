from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from treadle_studies.access import require_open
from treadle_studies.models import Study
from treadle_studies.topics import study_topic


@contextmanager
def locked(study: Study) -> Iterator[Study]:
    """Lock an open study and read it afresh. Its pages are told when the block ends."""
    with transaction.atomic():
        fresh = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        require_open(fresh)
        yield fresh
        study_topic.publish(fresh.pk, "changed")
