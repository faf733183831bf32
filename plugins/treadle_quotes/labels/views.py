import re
from uuid import UUID

from django.http import HttpResponse

from treadle.sdk.people import Request
from treadle_quotes.access import classifier_for
from treadle_quotes.labels import quotes
from treadle_quotes.labels.schemas import MOST_SELECTED


def export(request: Request, classifier_id: UUID) -> HttpResponse:
    """The quotes selected on the map. They are posted, since their ids would not fit in a URL."""
    classifier = classifier_for(request.user, classifier_id)
    selected = re.findall(r"[0-9]{1,18}", request.POST.get("quotes", ""))[:MOST_SELECTED]
    return quotes.export(classifier, "xlsx" if request.POST.get("to") == "xlsx" else "csv", list(map(int, selected)))
