import os
import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.people import run_jobs
from tests.support.site import eventually
from treadle.catalogue.models import CatalogueModel
from treadle.jobs import queue, runner
from treadle.jobs.heartbeats import recover
from treadle.jobs.housekeeping import clean_up, tidy
from treadle.jobs.kinds import kinds
from treadle.jobs.worker import working
from treadle.sdk import compute
from treadle.sdk.errors import Refused, Stopped
from treadle.sdk.jobs import Again, Job, JobKind, Lane, Run, enqueue
from treadle.subprocesses.child import Crashed
from treadle_example.models import Word

pytestmark = pytest.mark.database


@pytest.fixture
def start(owner, project, monkeypatch):
    def start(work, user=owner.user, due_at=None, **options):
        kind = JobKind(f"test.{id(work)}", work, **options)
        monkeypatch.setitem(kinds(), kind.name, kind)
        return enqueue(kind, {}, user=user, project=project, due_at=due_at)

    return start


def outcome(job):
    job.refresh_from_db()
    return job.state, job.message or job.result


def spin(run):
    while True:
        run.check()
        time.sleep(0.01)


def test_a_newcomer_goes_ahead_of_a_backlog_and_is_told_so(start, owner, editor):
    backlog = [start(id) for _ in range(3)]
    newcomer = start(id, user=editor.user)
    assert [owner.get(f"jobs/{job.pk}")["position"] for job in [*backlog, newcomer]] == [1, 3, 4, 2]
    assert [queue.claim("batch"), queue.claim("batch")] == [backlog[0], newcomer]


def test_a_deadlines_work_leaves_room_for_a_member_and_for_the_clock(start):
    for _ in range(50):
        start(id, user=None, lane=Lane.INTERACTIVE)
    assert len(list(iter(lambda: queue.claim(Lane.INTERACTIVE), None))) == 24
    draw, tick = start(id, lane=Lane.INTERACTIVE), start(id, user=None, lane=Lane.CLOCK)
    assert [queue.claim(Lane.INTERACTIVE), queue.claim(Lane.CLOCK)] == [draw, tick]


def test_a_backlog_has_a_limit(start):
    for _ in range(queue.MOST_WAITING):
        start(id)
    with pytest.raises(Refused, match="already have 50"):
        start(id)


def test_progress_and_the_result_are_announced_in_order(start, events):
    job = start(lambda run: run.report(0.5, "Halfway") or 42)
    run_jobs()
    heard = [each for each in events if each["topic"] == f"job:{job.pk}"]
    assert [(each["data"]["state"], each["data"]["message"]) for each in heard] == [
        ("running", ""),
        ("running", "Halfway"),
        ("done", ""),
    ]
    assert heard[-1]["data"]["result"] == 42


def test_the_end_of_one_stage_and_the_start_of_the_next_always_show(start, events):
    reports = [(0, "Fetching"), (0.5, "Half"), (1, "Fetched"), (0, "Training")]
    job = start(lambda run: [run.report(*report) for report in reports])
    run_jobs()
    heard = [each["data"]["message"] for each in events if each["topic"] == f"job:{job.pk}"]
    assert [message for message in heard if message != "Half"] == ["", "Fetching", "Fetched", "Training", ""]


def test_slices_let_other_jobs_in_between(start):
    order = []
    start(lambda run: order.append("long") or (Again() if order.count("long") < 2 else None))
    start(lambda run: order.append("short"))
    run_jobs()
    assert order == ["long", "short", "long"]


def test_a_refusal_is_shown_and_a_bug_is_not(start):
    def refuse(run):
        raise Refused("No such column.")

    abandoned = []
    refused, broken = start(refuse, abandon=abandoned.append), start(lambda run: {}["private text"])
    run_jobs()
    assert outcome(refused) == ("failed", "No such column.")
    assert abandoned == [refused]
    assert outcome(broken) == ("failed", f"Something broke on the server. The admin's log has it as job {broken.pk}.")


def test_a_crashed_process_is_retried_but_not_forever(start):
    calls = []

    def crash(run):
        calls.append(1)
        raise Crashed("gone")

    job = start(crash)
    run_jobs()
    assert (len(calls), outcome(job)) == (3, ("failed", runner.INTERRUPTED))


def test_the_deadline_stops_even_a_computation(start):
    job = start(lambda run: compute.run(time.sleep, 600), seconds=0.2)
    run_jobs()
    assert outcome(job) == ("failed", "Stopped after its limit of 0.2 seconds.")
    assert compute.run(abs, -3) == 3


def test_a_waiting_job_is_cancelled_by_an_editor_but_not_by_a_viewer(start, editor, viewer):
    job = start(spin)
    viewer.post(f"jobs/{job.pk}/cancel", status=403)
    assert editor.post(f"jobs/{job.pk}/cancel")["state"] == "cancelled"
    assert queue.claim("batch") is None


def test_only_an_admin_cancels_the_servers_own_job(owner, admin):
    job = Job.objects.create(kind="inference.download", lane="batch", topic="models:all")
    owner.post(f"jobs/{job.pk}/cancel", status=403)
    assert admin.post(f"jobs/{job.pk}/cancel")["state"] == "cancelled"


def test_celery_runs_a_job_when_it_is_due_and_a_running_job_can_be_cancelled(start, site, owner):
    due = timezone.now() + timedelta(seconds=0.5)
    job = start(spin, due_at=due)
    eventually(lambda: outcome(job)[0] == "running")
    assert job.started_at >= due
    owner.post(f"jobs/{job.pk}/cancel")
    assert eventually(lambda: outcome(job)[0] == "cancelled")


def test_a_worker_never_takes_its_own_running_job_for_dead(start):
    job = start(lambda run: recover(silence=timedelta(0)) or "finished")
    run_jobs()
    assert (outcome(job), job.claims) == (("done", "finished"), 1)


def test_heartbeats_go_on_during_a_slow_pass_of_housekeeping(start, monkeypatch):
    tidying, finish = threading.Event(), threading.Event()

    def slow(**signal):
        tidying.set()
        finish.wait()

    monkeypatch.setattr("treadle.jobs.heartbeats.BEAT_SECONDS", 0.05)
    tidy.connect(slow)
    with working(drain_seconds=0):
        try:
            assert tidying.wait(120)
            job = start(spin)
            eventually(lambda: outcome(job)[0] == "running" and job.heartbeat_at > job.started_at)
        finally:
            tidy.disconnect(slow)
            finish.set()


def test_old_jobs_are_deleted_unless_they_are_open_or_referred_to(start):
    old, recent, _waiting, shown = jobs = [start(id) for _ in range(4)]
    for job in old, recent, shown:
        queue.end(job, Job.State.DONE)
    Job.objects.exclude(pk=recent.pk).update(finished_at=timezone.now() - timedelta(days=31))
    CatalogueModel.objects.create(name="kept", download=shown)
    clean_up()
    assert set(Job.objects.all()) == set(jobs) - {old}


def test_batch_jobs_compute_in_other_processes_than_waiting_people(start):
    batch, interactive = (start(lambda run: compute.run(os.getpid), lane=lane) for lane in ("batch", "interactive"))
    run_jobs()
    assert outcome(batch)[0] == outcome(interactive)[0] == "done"
    assert batch.result != interactive.result == compute.run(os.getpid)


def test_a_silent_worker_loses_its_job_and_can_no_longer_store_anything(start):
    job = start(lambda run: "second")
    zombie = Run(queue.claim("batch"), 600)
    recover()
    assert outcome(job)[0] == "running"
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    recover()
    heir = queue.claim("batch")
    with pytest.raises(Stopped), zombie.saving():
        pass
    queue.end(zombie.job, Job.State.DONE, result="first")
    runner.perform(heir)
    assert outcome(job) == ("done", "second")


def test_racing_workers_claim_a_job_once(start):
    job, claims = start(id), []
    threads = [threading.Thread(target=lambda: claims.append(queue.claim("batch"))) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [claim for claim in claims if claim] == [job]


def test_a_repeated_request_acts_once(project, owner):
    def add(key):
        return owner.post(f"example/projects/{project.pk}/words", {"text": "a"}, **{"Idempotency-Key": key})["id"]

    assert add("one") == add("one") != add("two")
    assert Word.objects.count() == 2
