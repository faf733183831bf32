"""Published studies, so that visitors can report them and the admin can hide them. None is listed."""

from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle_studies import access


def _find(public_id: UUID) -> Exhibit | None:
    try:
        study = access.published(public_id)
    except Http404:
        return None
    return Exhibit(public_id, study.title, study.public_url, study.project)


studies = showcases.offer(Showcase("public_id", _find, listed=list))
