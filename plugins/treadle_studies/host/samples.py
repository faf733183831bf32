"""A sample study: the demo's, published."""

from treadle.sdk.demos import Sample, Studio, samples
from treadle_studies.comparisons import lifecycle
from treadle_studies.host.demo import OPENING, small_design
from treadle_studies.manage.lifecycle import publish


def _make(studio: Studio) -> str:
    study = lifecycle.create(studio.project, studio.user, small_design(OPENING, "A story"))
    studio.wait()
    publish(study, studio.user, public=True)
    return study.public_url


sample = samples.offer(Sample("a study", _make))
