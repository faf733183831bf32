from functools import partial

from treadle.sdk.personal import PersonalData, Rows, in_own_projects, personal_data
from treadle_quotes.models import Classifier, Quote, Upload

_readable = partial(in_own_projects, lookup="classifier__project")

personal = personal_data.offer(
    PersonalData(
        [
            Rows(Classifier, "created_by", ["project", "title"], in_own_projects),
            Rows(Quote, "classifier__created_by", ["classifier", "text", "label"], _readable),
            Rows(Upload, "created_by", ["classifier", "name", "added", "relabelled"]),
            Rows(Quote, "labelled_by", ["classifier", "label"]),
        ]
    )
)
