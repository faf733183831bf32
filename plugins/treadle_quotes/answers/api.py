from uuid import UUID

from ninja import Router

from treadle.sdk.people import Request
from treadle_quotes.access import classifier_for
from treadle_quotes.answers import questions, schemas
from treadle_quotes.schemas import CLASSIFIER
from treadle_quotes.science.records import Answer, Guess

router = Router()


@router.post(f"{CLASSIFIER}/ask", response=Answer)
def ask(request: Request, classifier_id: UUID, body: schemas.Question) -> Answer:
    """Classify one text, and give the reasons."""
    return questions.ask(classifier_for(request.user, classifier_id), request.user, body.text)


@router.post(f"{CLASSIFIER}/classify", response=list[Guess])
def classify(request: Request, classifier_id: UUID, body: schemas.Questions) -> list[Guess]:
    return questions.classify(classifier_for(request.user, classifier_id), request.user, body.texts)
