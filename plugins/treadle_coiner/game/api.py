from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.people import Request
from treadle_coiner.access import coiner_for, player_for
from treadle_coiner.game import riddles, schemas
from treadle_coiner.lexicon.api import get_word

router = Router()


@router.get("/projects/{uuid:project_id}/riddle", response=schemas.Riddles)
def get_riddle(request: Request, project_id: UUID) -> Any:
    """The next definition for you to guess the word of."""
    words = riddles.unguessed(coiner_for(request.user, project_id), request.user)
    offered = (
        {"id": word.pk, "definition": word.definition, "lineup": riddles.lineup(word, request.user)} for word in words
    )
    return {"left": len(words), "next": next(offered, None)}


@router.post("/words/{uuid:word_id}/guess", response=schemas.GuessOut)
def guess_word(request: Request, word_id: UUID, body: schemas.WordGuess) -> Any:
    made = riddles.guess(player_for(request.user, word_id), request.user, body.choice)
    return {"right": made.right, "counts": made.counts, "word": get_word(request, word_id)}
