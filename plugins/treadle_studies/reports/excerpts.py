"""Pieces to read beside the numbers, from the least curated to the most."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from treadle_studies.models import Attempt, Study, Subject

MOST_PEOPLE = 6
LEAD_IN = 60


@dataclass(frozen=True)
class Excerpt:
    curator: str
    lead_in: str
    """The end of its opening."""
    text: str
    bits: float
    outcome: str


def excerpts_of(study: Study, attempts: Iterable[Attempt]) -> dict[str, list[Excerpt]]:
    """By model: each bot's first piece at each n, and one by each of the first people. None is chosen for merit."""
    firsts: dict[Subject, dict[object, Attempt]] = defaultdict(dict)
    people: set[int] = set()
    for attempt in attempts:
        if attempt.seat_id and len(people) < MOST_PEOPLE:
            people.add(attempt.seat_id)
        if attempt.text and (attempt.bot_id or attempt.seat_id in people):
            firsts[attempt.subject].setdefault((attempt.bot_id, attempt.drafts, attempt.seat_id), attempt)
    return {
        subject.model.name: sorted(map(partial(_excerpt, study), firsts[subject].values()), key=attrgetter("bits"))
        for subject in sorted(firsts, key=attrgetter("parameters", "pk"))
    }


def _excerpt(study: Study, attempt: Attempt) -> Excerpt:
    curator = f"{attempt.bot.name}, best of {attempt.drafts}" if attempt.bot else "A person"
    prompt = study.design.tasks[attempt.task].prompt
    lead_in = prompt if len(prompt) <= LEAD_IN else "…" + prompt[-LEAD_IN:].split(" ", 1)[-1]
    return Excerpt(curator, lead_in, attempt.text, attempt.bits, attempt.state)
