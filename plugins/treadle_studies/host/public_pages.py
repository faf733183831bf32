"""Published studies, so that visitors can report them and the admin can hide them. Only samples are listed."""

from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle.sdk.projects import Project
from treadle_studies import access
from treadle_studies.models import Study


def _exhibit(study: Study) -> Exhibit:
    excerpt = "How many bits of curation does it take to meet a standard?"
    return Exhibit(study.public_id, study.title, study.public_url, study.project, "study", excerpt)


def _find(public_id: UUID) -> Exhibit | None:
    try:
        return _exhibit(access.published(public_id))
    except Http404:
        return None


def _listed() -> list[Exhibit]:
    samples = Study.objects.filter(published=True, project__is_sample=True).select_related("project")
    return [_exhibit(study) for study in samples if study.project.uses(access.PLUGIN)]


def _in_project(project: Project) -> list[Exhibit]:
    return list(map(_exhibit, Study.objects.filter(published=True, project=project).select_related("project")))


studies = showcases.offer(Showcase("public_id", _find, _listed, in_project=_in_project))
