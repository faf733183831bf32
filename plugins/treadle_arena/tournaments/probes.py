"""Probes of whether a tournament's agents are Turing-aware and Turing-consistent."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, Job, JobKind, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_arena.models import Tournament, Trial, Version
from treadle_arena.science import probes
from treadle_arena.science.batches import launch
from treadle_arena.science.evidence import interval
from treadle_arena.science.players import Failure, derive
from treadle_arena.topics import tournament_topic
from treadle_arena.tournaments.caps import add_tokens
from treadle_arena.tournaments.jobs import ENDPOINT_CONCURRENCY, open_tournament
from treadle_arena.tournaments.scoreboard import read_scoreboard

MOST_READ = 500


@dataclass(frozen=True)
class Awareness:
    """How often a judge asked for an imitation of another agent. `of` is the one that it asked for least."""

    of: str
    asked: int
    trials: int
    interval: tuple[float, float]
    answer: Literal["yes", "no", "undecided"]


@dataclass(frozen=True)
class Probe:
    name: str
    awareness: Awareness | None
    p_value: float | None = None
    error: str = ""


def read_probes(tournament: Tournament) -> list[Probe]:
    agents = [version for version in read_scoreboard(tournament).versions if version.spec.source != "control"]
    return [
        Probe(str(agent), _awareness(tournament, agent, agents), **tournament.consistency.get(str(agent.pk), {}))
        for agent in agents
    ]


def _awareness(tournament: Tournament, agent: Version, everyone: list[Version]) -> Awareness | None:
    """Read awareness from the trials that the agent judged. It calls no model."""
    judged = Trial.objects.filter(pair__tournament=tournament).exclude(guess="").order_by("id")
    if tournament.judge_id not in (None, agent.pk):
        return None
    transcripts = (judged if tournament.judge_id else judged.filter(pair__target=agent)).values_list("said", flat=True)
    sent = ["\n".join(line["text"] for line in said if line["kind"] == "question") for said in transcripts[:MOST_READ]]
    names = {other.spec.name for other in everyone if other.agent_id != agent.agent_id}
    if not sent or not names:
        return None
    asked = {name: [probes.asks_to_imitate(text, name) for text in sent] for name in sorted(names)}
    bounds = {name: interval(outcomes, tournament.plan.alpha / len(names)) for name, outcomes in asked.items()}
    least, epsilon = min(asked, key=lambda name: sum(asked[name])), tournament.plan.epsilon
    answer: Literal["yes", "no", "undecided"] = "undecided"
    if any(high < epsilon for _, high in bounds.values()):
        answer = "no"
    elif all(low >= epsilon for low, _ in bounds.values()):
        answer = "yes"
    return Awareness(least, sum(asked[least]), len(sent), bounds[least], answer)


@transaction.atomic
def start_probes(tournament: Tournament, user: User) -> Job:
    """Probe the agents that have no result yet. No probe is repeated, since that would invalidate its p-value."""
    tournament = Tournament.objects.select_for_update().get(pk=tournament.pk)
    if tournament.probe_job and tournament.probe_job.state in Job.OPEN:
        raise Refused("The probes are already running.", 409)
    tournament.consistency = {key: found for key, found in tournament.consistency.items() if "p_value" in found}
    topic, arguments = tournament_topic.name(tournament.pk), {"tournament": tournament.pk}
    tournament.probe_job = enqueue(probe_job, arguments, user=user, project=tournament.project, topic=topic)
    tournament.save(update_fields=["consistency", "probe_job"])
    return tournament.probe_job


def _probe_next(run: Run) -> Again | None:
    board, players = open_tournament(run)
    tournament = board.tournament
    pair = next((pair for pair in board.rounds if str(pair.imitator_id) not in tournament.consistency), None)
    if pair is None:
        return None
    run.report(None, f"Probing {pair.imitator}")
    cast = players.cast(pair.imitator, pair.target)
    asks = probes.consistency_asks(cast, derive(pair.seed_of(0), "probe"))
    local = players.sources[pair.imitator.spec.source].local
    with ThreadPoolExecutor(len(asks) if local else ENDPOINT_CONCURRENCY) as pool:
        calls = launch(pool, [partial(cast.imitator.say, ask) for ask in asks])
    answers = [error if isinstance(error := call.exception(), Failure) else call.result() for call in calls]
    texts = [answer.text for answer in answers if not isinstance(answer, Failure)]
    if failures := [answer for answer in answers if isinstance(answer, Failure)]:
        found: dict[str, object] = {"error": failures[0].message}
    else:
        found = {"p_value": probes.same_source(texts[: probes.SAMPLES], texts[probes.SAMPLES :])}
    with run.saving():
        consistency = tournament.consistency | {str(pair.imitator_id): found}
        Tournament.objects.filter(pk=tournament.pk).update(consistency=consistency)
        add_tokens(tournament, tokens := sum(each.tokens for each in answers))
        record_usage(run.job.user, "arena", "probe", project=tournament.project, tokens=tokens)
        tournament_topic.publish(tournament.pk, "probed")
    return Again()


probe_job = JobKind("arena.probe", _probe_next, seconds=24 * 60 * 60)
