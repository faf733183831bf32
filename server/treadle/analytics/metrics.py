"""Prometheus metrics. They are read from the database, so any web process gives those of the whole install."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from treadle.accounts.authentication import public
from treadle.accounts.models import User
from treadle.analytics.blocks import Source, blocks_and_rest, load_block
from treadle.analytics.boards.health import ENDINGS
from treadle.analytics.boards.use import actions
from treadle.analytics.events import Column, Events
from treadle.analytics.models import Reading, Usage, Worker
from treadle.analytics.worker_reports import SILENCE
from treadle.jobs.models import Job, Lane

Kind = Reading.Kind
BUCKETS = ("0.05", "0.1", "0.25", "0.5", "1.0", "2.5", "5.0", "10.0", "30.0", "60.0", "300.0", "+Inf")


@public
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        raise Http404
    return HttpResponse(generate_latest(Install()), content_type=CONTENT_TYPE_LATEST)


COUNTERS = {
    "actions": ("What people did", ["plugin", "kind"]),
    "jobs_ended": ("Jobs that ended", ["kind", "state"]),
    "tokens": ("Tokens that models wrote", ["model"]),
    "spent_dollars": ("What paid models cost", ["model"]),
    "needed_tokens": ("Tokens that local models needed", ["model"]),
    "cached_tokens": ("Those that the cache held", ["model"]),
}
HISTOGRAMS = {"queue_wait_seconds": "From due to claimed", "first_token_seconds": "From due to a token"}
Totals = Counter[tuple[str, ...]]
"""By a metric's name and its labels."""


class RunningTotals:
    """Blocks never change, so a process adds each one once. A scrape then reads only what is new."""

    def __init__(self, source: Source, count: Callable[[Events], Totals]) -> None:
        self._source, self._count, self._lock = source, count, threading.Lock()
        self._blocks: set[int] = set()
        self._totals: Totals = Counter()

    def read(self) -> Totals:
        with self._lock:
            blocks, rest = blocks_and_rest(self._source)
            if not self._blocks <= blocks:  # The database was replaced.
                self._blocks, self._totals = set(), Counter()
            for block in blocks - self._blocks:
                self._totals.update(self._count(load_block(block)))
                self._blocks.add(block)
            totals = self._count(rest)
            totals.update(self._totals)
            return totals


def _count_usage(usage: Events) -> Totals:
    paid = usage.where(plugin="models", kind="spend")
    counts = _named("actions", actions(usage).by("plugin", "kind").count())
    return Counter(counts | _named("spent_dollars", paid.by("model").sum(paid.amount)))


def _count_readings(readings: Events) -> Totals:
    written, cache = readings.where(kind=Kind.TOKENS), readings.where(kind=Kind.CACHE)
    return Counter(
        _named("jobs_ended", readings.where(kind=ENDINGS).by("tool", "kind").count())
        | _named("tokens", written.by("model").sum(written.tokens))
        | _named("needed_tokens", cache.by("model").sum(cache.tokens))
        | _named("cached_tokens", cache.by("model").sum(cache.amount))
        | _named("queue_wait_seconds", _buckets(readings.where(kind=Kind.WAIT).amount))
        | _named("first_token_seconds", _buckets(readings.where(kind=Kind.FIRST_TOKEN).amount))
    )


def _named(name: str, values: Mapping[Any, Any]) -> dict[tuple[str, ...], Any]:
    return {(name, *(key if isinstance(key, tuple) else [key])): value for key, value in values.items()}


def _buckets(seconds: Column) -> dict[str, float]:
    return {bound: int((seconds <= float(bound)).sum()) for bound in BUCKETS} | {"sum": float(seconds.sum())}


_usage, _readings = RunningTotals(Usage, _count_usage), RunningTotals(Reading, _count_readings)


class Install(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _present()
        totals = {**_usage.read(), **_readings.read()}
        for name, (meaning, labels) in COUNTERS.items():
            family = CounterMetricFamily(f"treadle_{name}", meaning, labels=labels)
            for (metric, *values), total in sorted(totals.items()):
                if metric == name:
                    family.add_metric(values, total)
            yield family
        for name, meaning in HISTOGRAMS.items():
            buckets = [(bound, totals[name, bound]) for bound in BUCKETS]
            yield HistogramMetricFamily(f"treadle_{name}", meaning, buckets, totals[name, "sum"])


def _present() -> Iterator[Metric]:
    now = timezone.now()
    people = GaugeMetricFamily("treadle_people", "Accounts that are not suspended", labels=["kind"])
    for kind, count in User.objects.filter(is_active=True).values_list("kind").annotate(Count("id")):
        people.add_metric([kind], count)
    jobs = GaugeMetricFamily("treadle_jobs", "Jobs that are running, or due and waiting", labels=["lane", "state"])
    for lane in Lane.values:
        for state in Job.OPEN:
            jobs.add_metric([lane, state.value], Job.objects.filter(lane=lane, state=state, due_at__lte=now).count())
    workers = list(Worker.objects.filter(seen_at__gt=now - SILENCE))
    memory = GaugeMetricFamily("treadle_worker_memory_bytes", "A worker with its models", labels=["worker"])
    for worker in workers:
        memory.add_metric([worker.name], worker.memory_mb * 2**20)
    yield from (people, jobs, memory, GaugeMetricFamily("treadle_workers", "Workers heard from lately", len(workers)))
