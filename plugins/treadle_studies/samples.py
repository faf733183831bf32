"""A sample study: the demo's, published."""

from treadle.sdk.demos import Sample, Studio, samples
from treadle_studies import studies
from treadle_studies.demo import OPENING, small_design


def _make(studio: Studio) -> str:
    study = studies.create(studio.project, studio.user, small_design(OPENING, "A story"))
    studio.wait()
    studies.publish(study, studio.user, public=True)
    return study.public_url


sample = samples.offer(Sample("a study", _make))
