from ninja import Router

from treadle_quotes.answers.api import router as answers
from treadle_quotes.batches.api import router as batches
from treadle_quotes.classifiers.api import router as classifiers
from treadle_quotes.figures.api import router as figures
from treadle_quotes.labels.api import router as labels
from treadle_quotes.uploads.api import router as uploads
from treadle_quotes.versions.api import router as versions

router = Router()
for feature in classifiers, uploads, answers, batches, labels, figures, versions:
    router.add_router("", feature)
