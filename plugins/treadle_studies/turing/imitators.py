"""Imitators for the arena whose replies are curated under a budget, by a bot or a person.

The judge cannot time them. In a tournament it is a model, which gets only words. Where a person judges, the arena has
both arms answer and shows neither until both have.
"""

import hashlib
import time
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from treadle.sdk.agents import Agent, Answer, Call, agents
from treadle.sdk.catalogue import CatalogueModel, fetch_model
from treadle.sdk.errors import Refused, checkpoint
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena import sdk as arena
from treadle_arena.sdk import LABELS, Plan, Spec, plain_transcript
from treadle_competitions.sdk import entries
from treadle_competitions.sdk.science import Dice, Line, Rules
from treadle_competitions.sdk.scorers import Likelihood
from treadle_studies.manage import lifecycle
from treadle_studies.manage.scorers import checked_scorer, draft_scorer, fetch_scorer, pin
from treadle_studies.models import Reply, Rung, Study
from treadle_studies.science.bots import Strategy, curate
from treadle_studies.science.designs import LONGEST_REPLY, TOKEN_CAP, Imitation
from treadle_studies.topics import study_topic

CURATING_TIME = timedelta(seconds=150)
"""Inside the three minutes that the arena gives a move."""
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class CuratedImitator:
    rung: Rung
    revision = "1"

    @property
    def key(self) -> str:
        return f"studies.curated:{self.rung.pk}"

    @property
    def title(self) -> str:
        design = self.rung.study.imitation
        if design.curator == "me":
            bits = self._strategy.cost(design.interval)
            return f"{design.imitator[:40]}, curated by a person with {bits:.3g} bits for {design.interval} tokens"
        return f"{design.imitator[:50]}, best of {self.rung.drafts} every {design.interval} tokens"

    @property
    def _strategy(self) -> Strategy:
        return Strategy(self.rung.drafts, self.rung.study.imitation.interval)

    def reply(self, call: Call) -> Answer:
        study, name = self.rung.study, hashlib.sha256(call.seed).hexdigest()
        design, prompt, model = study.imitation, plain_transcript(call.messages), study.subjects.get().model
        # Keep to the other arm's limit, or the reply's length would reveal the arm.
        cap = min(call.max_tokens, LONGEST_REPLY)
        rules = Rules(self._strategy.cost(cap), max(1, cap // 2), cap, TOKEN_CAP)
        fetch_model(model, _unreported)
        if design.curator == "me" and rules.budget:
            line = self._by_person(name, model, prompt, rules)
        else:
            fetch_scorer(scorer := pin(study, design.scorer), _unreported)
            score_drafts = draft_scorer(scorer, prompt, design.target)
            line = curate(model.open(), prompt, rules, Dice(call.seed.hex(), "reply"), self._strategy, score_drafts)
        Reply.objects.update_or_create(
            rung=self.rung, call=name, defaults={"bits": line.spent, "tokens": len(line.pieces)}
        )
        text = line.text.partition(f"\n{LABELS['user']}")[0]
        return Answer(
            text, line.generated or len(line.pieces), note=f"{line.spent:.1f} bits in {len(line.pieces)} tokens"
        )

    def _by_person(self, name: str, model: CatalogueModel, prompt: str, rules: Rules) -> Line:
        """Open an entry for the curator, and wait for it. When time is up, the model finishes what they began."""
        study = self.rung.study
        with transaction.atomic():
            reply, new = Reply.objects.get_or_create(rung=self.rung, call=name)
            if new:
                reply.entry_id = entries.open_entry(study.project, model, prompt, rules, player=study.created_by).id
                reply.save()
                study_topic.publish(study.pk, "changed")
        assert reply.entry_id
        while not (entry := entries.read(reply.entry_id)).line.ended:
            if not entry.closed and timezone.now() > reply.created_at + CURATING_TIME:
                _time_up(reply, entry.id)
            checkpoint()
            time.sleep(POLL_SECONDS)
        study_topic.publish(study.pk, "changed")
        return entry.line


def _time_up(reply: Reply, entry_id: UUID) -> None:
    """Have the model finish a begun reply. An untouched one would measure nothing, so it is reported as an outage."""
    with transaction.atomic():
        if not entries.delete_if_unplayed(entry_id):
            return entries.close(entry_id)
        study_topic.publish(reply.rung.study_id, "changed")
        reply.delete()
    raise Refused("The curator was away.", HTTPStatus.SERVICE_UNAVAILABLE)


def _unreported(progress: float | None, message: str) -> None:
    checkpoint()


@agents.offer
def offered(project: Project) -> list[Agent]:
    return [
        CuratedImitator(rung) for rung in Rung.objects.filter(study__project=project).select_related("study__project")
    ]


@transaction.atomic
def create(project: Project, user: User, design: Imitation) -> Study:
    """Enrol an imitator for each rung, and start a tournament in which each tries to pass as the judge."""
    imitator, judge = lifecycle.local_model(design.imitator), lifecycle.local_model(design.judge)
    design = design.model_copy(update={"scorer": design.scorer or Likelihood(judge).key})
    study = lifecycle.add_study(
        project, user, Study.Kind.TURING, design.model_dump(), checked_scorer(project, design).title
    )
    # Pinning the judge's likelihood keeps its model from being deleted.
    for key in design.scorer, Likelihood(judge).key:
        pin(study, key)
    study.subjects.create(model=imitator)
    target = arena.likelihood_judge(project, user, judge.name)
    matches = []
    for drafts in design.ladder:
        agent = CuratedImitator(rung := study.rungs.create(drafts=drafts))
        rung.version = arena.enrol(project, user, Spec(name=agent.title, source=f"plugin:{agent.key}"))
        rung.save()
        matches.append((rung.version, target))
    at_once = 1 if design.curator == "me" else 16
    plan = Plan(max_trials=design.trials, play_all=True, reply_tokens=design.reply_tokens, concurrency=at_once)
    study.tournament = arena.start(project, user, design.title, matches, plan)
    study.save()
    return study


def awaited(study: Study, user: User) -> Reply | None:
    """The reply that this person should be curating now."""
    replies = Reply.objects.filter(rung__study=study, tokens=None).order_by("created_at")
    waiting = {reply.entry_id: reply for reply in replies if reply.entry_id}
    own = {key for key, entry in entries.read_all(waiting).items() if entry.player_id == user.pk and _is_open(entry)}
    return next((reply for key, reply in waiting.items() if key in own), None)


def _is_open(entry: entries.EntryView) -> bool:
    return not (entry.closed or entry.line.ended)
