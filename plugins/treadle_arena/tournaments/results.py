"""A tournament as its page and the API show it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal, cast
from uuid import UUID

from django.db.models import Q
from django.urls import reverse

from treadle_arena.models import Tournament, Trial, Version
from treadle_arena.science.ordering import Ordering, order
from treadle_arena.science.plans import Plan
from treadle_arena.science.standing import Share, Standing, accuracy_by_turn, counted, fooling_rate
from treadle_arena.science.transcript import Arm, Line
from treadle_arena.tournaments.scoreboard import read_scoreboard

TournamentState = Literal["running", "paused", "finished"]
PAGE = 20
PUBLIC_FIELDS = ("state", "epsilon", "judge", "agents", "pairs", "ordering")
FILTERS = {
    "all": Q(),
    "fooled": Q(arm="imitator", guess="self"),
    "caught": Q(arm="imitator", guess="imitator"),
    "self": Q(arm="self"),
    "failed": ~Q(failure=""),
}


@dataclass(frozen=True)
class Entrant:
    id: int
    name: str
    url: str
    judging: str
    control: bool


@dataclass(frozen=True)
class Cell:
    id: int
    imitator: int
    target: int
    standing: Standing
    playing: int
    """Trials that are launched and do not count yet."""
    by_turn: list[Share]
    fooled: Share


@dataclass(frozen=True)
class Results:
    id: UUID
    title: str
    state: TournamentState
    message: str
    summary: str
    """How many pairs are decided, at `epsilon`."""
    can_go_on: bool
    """Whether higher caps would give it more trials."""
    job: UUID | None
    probe_job: UUID | None
    plan: Plan
    revision: str
    epsilon: float
    alpha: float
    prompts: int
    tokens: int
    cost: float
    judge: Entrant | None
    agents: list[Entrant]
    pairs: list[Cell]
    ordering: Ordering


@dataclass(frozen=True)
class Transcript:
    id: int
    pair: int
    number: int
    arm: Arm
    guess: Arm | None
    failure: str
    error: str
    lines: list[Line]


def results_of(tournament: Tournament, epsilon: float | None = None) -> Results:
    """The results so far. With another `epsilon`, the same trials are tested against that."""
    board, plan = read_scoreboard(tournament), tournament.plan
    standings = board.standings(epsilon := epsilon or plan.epsilon)
    cells = []
    for pair in board.pairs:
        ended = counted(launched := board.launched[pair.pk])
        shares = accuracy_by_turn(ended, plan.turns), fooling_rate(ended)
        cells.append(
            Cell(pair.pk, pair.imitator_id, pair.target_id, standings[pair.pk], len(launched) - len(ended), *shares)
        )
    agents = [_entrant(version) for version in board.versions]
    ranked = {(pair.imitator_id, pair.target_id): standings[pair.pk] for pair in board.rounds}
    decided = sum(standing.verdict != "undecided" for standing in standings.values())
    summary = f"{decided} of {len(standings)} pairs are decided."
    finished = tournament.state == Tournament.State.FINISHED
    return Results(
        id=tournament.pk,
        title=tournament.title,
        state=cast(TournamentState, tournament.state),
        message=f"{summary} {tournament.message}".strip() if finished else tournament.message,
        summary=summary,
        can_go_on=not finished or bool(tournament.message),
        job=tournament.job_id,
        probe_job=tournament.probe_job_id,
        plan=plan,
        revision=tournament.revision,
        epsilon=epsilon,
        alpha=tournament.alpha,
        prompts=tournament.prompts.number,
        tokens=tournament.tokens,
        cost=round(tournament.cost, 9),
        judge=_entrant(tournament.judge) if tournament.judge else None,
        agents=agents,
        pairs=cells,
        ordering=order([agent.id for agent in agents if not agent.control], ranked),
    )


def public_part(results: Results) -> dict[str, Any]:
    """The fields of `Results` that strangers may see, as JSON. The agents have no links."""
    whole = asdict(results)
    for agent in filter(None, [*whole["agents"], whole["judge"]]):
        agent["url"] = ""
    return {name: whole[name] for name in PUBLIC_FIELDS} | {"loop": bool(results.plan.loop)}


def counted_trials(tournament: Tournament) -> Iterator[Trial]:
    """The trials that the results count, without the control's, by pair and in order of launch."""
    board = read_scoreboard(tournament)
    return board.counted_trials(board.rounds)


def transcripts(tournament: Tournament, pair: int | None, show: str = "all", offset: int = 0) -> list[Transcript]:
    """A page of a pair's trials in order of launch or, with no pair, of the tournament's newest."""
    trials = Trial.objects.filter(FILTERS[show], pair__tournament=tournament)
    trials = trials.filter(pair=pair) if pair else trials.order_by("-id")
    return [
        Transcript(t.pk, t.pair_id, t.number, t.arm, t.guess or None, t.failure, t.error, t.lines)
        for t in trials[offset : offset + PAGE]
    ]


def _entrant(version: Version) -> Entrant:
    url = reverse("arena:agent", args=[version.agent_id]) + f"#v{version.number}"
    return Entrant(version.pk, str(version), url, version.spec.judging, version.spec.source == "control")
