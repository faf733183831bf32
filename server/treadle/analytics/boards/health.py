"""How well the server keeps up."""

from collections import Counter
from functools import partial

from django.utils import timezone

from treadle.analytics.models import Reading, Worker
from treadle.analytics.panels import Cell, Dashboard, Panel, Scope, Table, percent
from treadle.analytics.worker_reports import SILENCE
from treadle.jobs.models import Job

Kind = Reading.Kind
ENDINGS = (Kind.DONE, Kind.FAILED, Kind.CANCELLED)


def _now(scope: Scope) -> Table:
    now = timezone.now()
    waiting = Job.objects.filter(state=Job.State.QUEUED, due_at__lte=now).count()
    running = Job.objects.filter(state=Job.State.RUNNING).count()
    workers = Worker.objects.filter(seen_at__gt=now - SILENCE).count()
    return Table(["Workers", "Jobs running", "Jobs waiting"], [[workers, running, waiting]])


def _workers(scope: Scope) -> Table:
    rows: list[list[Cell]] = []
    for worker in Worker.objects.order_by("-seen_at"):
        quiet = timezone.now() - worker.seen_at
        state = "working" if quiet < SILENCE else f"silent for {quiet.total_seconds() / 60:,.0f} min"
        lanes, loaded = ", ".join(worker.lanes), ", ".join(worker.loaded)
        rows.append([worker.name, state, lanes, loaded, worker.running, round(worker.memory_mb)])
    return Table(["Worker", "State", "Lanes", "Models", "Jobs", "MB"], rows)


def _spread(kind: Kind, shares: dict[str, float], scope: Scope) -> Table:
    events = scope.readings.where(kind=kind)
    groups = events.by("period")
    found, counts = groups.quantiles(events.amount, *shares.values()), groups.count()
    rows: list[list[Cell]] = [
        [period, *(round(found[period][n], 3) if counts[period] else None for n in range(len(shares))), counts[period]]
        for period in scope.dates.periods
    ]
    return Table([scope.dates.step.capitalize(), *shares, "Measured"], rows, list(shares))


def _endings(scope: Scope) -> Table:
    counts = scope.readings.where(kind=ENDINGS).by("period", "kind").count()
    periods = scope.dates.periods
    series = {kind.label: {period: counts[period, kind] for period in periods} for kind in ENDINGS}
    return scope.over_time(series, ["Failed", "Cancelled"])


def _failures(scope: Scope) -> Table:
    ended = scope.readings.where(kind=ENDINGS)
    totals: Counter[str] = ended.by("tool").count()
    failed = ended.where(kind=Kind.FAILED).by("tool").count().most_common()
    rows = [[kind, count, totals[kind], percent(count, totals[kind])] for kind, count in failed]
    return Table(["Job", "Failed", "Ended", "% failed"], rows, ["Failed"])


def _cache(scope: Scope) -> Table:
    events = scope.readings.where(kind=Kind.CACHE)
    groups = events.by("period")
    held, needed = groups.sum(events.amount), groups.sum(events.tokens)
    shares = {period: percent(held[period], needed[period]) for period in scope.dates.periods}
    return scope.over_time({"% from the cache": shares, "Tokens needed": needed}, ["% from the cache"])


USUAL_AND_SLOW = {"Median": 0.5, "95th percentile": 0.95}
dashboard = Dashboard(
    "Health",
    [
        Panel("now", "Right now", "These do not depend on the range.", _now, "figures"),
        Panel("workers", "Workers", "Each process that runs jobs, as it last reported.", _workers, "none"),
        Panel(
            "wait",
            "Queue wait",
            "Seconds from when a job was due until a worker took it.",
            partial(_spread, Kind.WAIT, USUAL_AND_SLOW),
            "lines",
        ),
        Panel(
            "first_token",
            "Time to first token",
            "Seconds that someone waited for a model's first token, queue included.",
            partial(_spread, Kind.FIRST_TOKEN, USUAL_AND_SLOW),
            "lines",
        ),
        Panel("endings", "Failures", "Jobs that failed or were cancelled.", _endings),
        Panel("failures", "What fails", "Failures by the kind of job.", _failures, "ranks"),
        Panel(
            "cache",
            "Cache hits",
            "Of the tokens that local models needed, the percentage that they did not have to read again.",
            _cache,
            "lines",
        ),
        Panel(
            "memory",
            "Memory",
            "Megabytes held by one worker with its models, sampled every five minutes.",
            partial(_spread, Kind.MEMORY, {"Median": 0.5, "Peak": 1}),
            "lines",
        ),
    ],
)
