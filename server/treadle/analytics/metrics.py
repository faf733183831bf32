"""Prometheus metrics. They are read from the database, so any web process gives those of the whole install."""

from collections.abc import Iterator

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
from treadle.analytics.blocks import load
from treadle.analytics.boards.health import ENDINGS
from treadle.analytics.boards.use import actions
from treadle.analytics.dates import LATEST, dates
from treadle.analytics.events import Column, Events
from treadle.analytics.models import Reading, Usage, Worker
from treadle.analytics.pulse import SILENCE
from treadle.jobs.models import Job, Lane

Kind = Reading.Kind
BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


@public
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        raise Http404
    return HttpResponse(generate_latest(Install()), content_type=CONTENT_TYPE_LATEST)


class Install(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _present()
        ever = dates(LATEST, LATEST, "UTC", "day")
        usage, readings = load(Usage, ever, earlier_too=True), load(Reading, ever, earlier_too=True)
        paid = usage.where(plugin="models", kind="spend")
        written, cache = readings.where(kind=Kind.TOKENS), readings.where(kind=Kind.CACHE)
        yield _counter("actions", "What people did", actions(usage), None, plugin="plugin", kind="kind")
        yield _counter("jobs_ended", "Jobs that ended", readings.where(kind=ENDINGS), None, kind="tool", state="kind")
        yield _counter("tokens", "Tokens that models wrote", written, written.tokens, model="model")
        yield _counter("spent_dollars", "What paid models cost", paid, paid.amount, model="model")
        yield _counter("needed_tokens", "Tokens that local models needed", cache, cache.tokens, model="model")
        yield _counter("cached_tokens", "Those that the cache held", cache, cache.amount, model="model")
        yield _histogram("queue_wait_seconds", "From due to claimed", readings.where(kind=Kind.WAIT).amount)
        yield _histogram("first_token_seconds", "From due to a token", readings.where(kind=Kind.FIRST_TOKEN).amount)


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


def _counter(name: str, meaning: str, events: Events, values: Column | None, **labels: str) -> Metric:
    family, groups = CounterMetricFamily(f"treadle_{name}", meaning, labels=list(labels)), events.by(*labels.values())
    for key, value in (groups.count() if values is None else groups.sum(values)).items():
        family.add_metric(key if len(labels) > 1 else [key], value)
    return family


def _histogram(name: str, meaning: str, seconds: Column) -> Metric:
    buckets = [(str(float(bound)), int((seconds <= bound).sum())) for bound in BUCKETS]
    return HistogramMetricFamily(f"treadle_{name}", meaning, [*buckets, ("+Inf", len(seconds))], float(seconds.sum()))
