"""A sample lexicon, with the best word for each of a few meanings."""

from treadle.sdk.demos import Sample, Studio, publish, samples
from treadle_coiner.host.demo import MEANING, coin
from treadle_coiner.host.public_pages import LEXICON
from treadle_coiner.lexicon.words import keep

MEANINGS = (MEANING, "the smell of a library", "a song stuck in your head", "the quiet after guests have left")


def _make(studio: Studio) -> str:
    project, user = studio.project, studio.user
    for meaning in MEANINGS:
        search = coin(project, user, meaning, count=1)
        studio.wait()
        for word in search.words.all():
            keep(word, user, kept=True)
    return publish(project, user, LEXICON, project.pk, offered=True).get_absolute_url()


sample = samples.offer(Sample("a lexicon", _make))
