from django import template

from treadle.catalogue.models import CatalogueModel
from treadle.jobs.models import Job

register = template.Library()


@register.simple_tag
def default_model_download() -> Job | None:
    """The job that fetches the default model, while it has not succeeded."""
    model = (
        CatalogueModel.objects.filter(is_default=True, kind=CatalogueModel.Kind.LANGUAGE)
        .select_related("download")
        .first()
    )
    job = model.download if model else None
    return job if job and job.state in (*Job.OPEN, Job.State.FAILED) else None
