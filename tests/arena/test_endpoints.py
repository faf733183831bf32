import time

import pytest
from django.db import connection

from tests.arena.scripts import Script
from tests.support.endpoints import said
from tests.support.people import run_jobs
from treadle.jobs import runner
from treadle.sdk.chat import allowance
from treadle.sdk.jobs import Job

KEY = "sk-very-private"


@pytest.fixture
def remote(admin, arena):
    def add(url, **more):
        body = {"service": "chat", "url": url, "model": "talker", "key": KEY, "free": True} | more
        return arena.add("Remote", f"model:{admin.post('models/endpoints', body)['name']}")

    return add


def imitating(arena, entrant, **plan):
    """The endpoint only imitates, so that each of its calls is a witness's."""
    return arena.play([entrant, *arena.enrol(Script("Bob"))], loop={"rounds": 2, "trials": 4}, max_trials=1, **plan)


def resumed(arena, path):
    arena.person.post(f"{path}/resume", {})
    run_jobs()
    return arena.results(path)


def test_a_real_llama_cpp_server_takes_every_seat(arena, owner, remote, llama_server):
    brief = {"judge": "Write a question.", "imitator": "Be {target}.", "verdict": "SAME or DIFFERENT?"}
    owner.put(f"{arena.path}/prompts", brief | {"repair": brief["verdict"]})  # Reading prompts takes most of its time.
    results = arena.play([remote(llama_server), *arena.enrol(Script("Bob"))], max_trials=2, reply_tokens=6)
    assert (results["state"], [each["trials"] for each in results["claims"].values()]) == ("finished", [2] * 4)
    trials = owner.get(f"{results['path']}/trials")
    assert {trial["failure"] for trial in trials} <= {"", "unreadable", "empty"}
    judged = [[line["kind"] for line in trial["lines"][:3]] for trial in trials if trial["failure"] != "empty"]
    assert judged.count(["question", "reply", "verdict"]) == len(judged) > 4


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (said(None, refusal="No."), "refusal"),
        (said(None, "length"), "empty"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "overflow"),
        (said("From a prompt that was silently cut", tokens=(1, 5)), "overflow"),
    ],
)
def test_failures_are_counted_by_arm(arena, remote, service, answer, kind):
    entrant = remote(service.url)
    service.answer = lambda path, body: answer
    arms = imitating(arena, entrant)["claims"]["Remote>=Bob"]["arms"]
    assert (arms["self"]["failures"], arms["imitator"]["failures"]) == ({}, {kind: arms["imitator"]["trials"]})
    assert not {"temperature", "top_p"} & set(service.requests[-1]["body"])


def test_a_rate_limit_is_retried_then_pauses_and_costs_no_trial(arena, owner, remote, service):
    entrant = remote(service.url)
    service.answer = lambda path, body: (429, {"error": {"message": f"Slow down, {KEY}"}})
    results = imitating(arena, entrant, concurrency=1)
    assert (results["state"], len(service.requests)) == ("paused", 1 + 4)
    assert "429" in results["message"] and KEY not in str(results)
    answers = iter([(429, {})])
    service.answer = lambda path, body: next(answers, said("<think>I must pretend.</think>Hello.", tokens=(100, 5)))
    owner.post(f"{results['path']}/resume", {})
    run_jobs()
    export = owner.page(f"/api/v1/{results['path']}/export")
    assert '"retries": ["rate_limit"]' in export and '"failure": "' not in export
    assert KEY not in export and "I must pretend" not in export


def test_a_long_retry_after_pauses_at_once(arena, remote, service):
    entrant = remote(service.url)
    service.answer = lambda path, body: (429, {}, {"Retry-After": "3600"})
    results = imitating(arena, entrant, concurrency=1)
    assert (results["state"], len(service.requests)) == ("paused", 1 + 1)
    assert "3,600 seconds" in results["message"]


@pytest.mark.database
def test_a_paid_endpoint_needs_an_allowance_and_stays_under_the_cap_on_cost(arena, admin, owner, remote, service):
    entrants = [remote(service.url, free=False, input_price=100, output_price=100), *arena.enrol(Script("Bob"))]
    assert "allowance" in owner.post(f"{arena.path}/tournaments", {"agents": entrants}, status=403)["detail"]
    owner.post(f"{arena.path}/games", {"mode": "imitate", "target": entrants[0]}, status=403)
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 5})
    service.answer = lambda path, body: said("SAME", tokens=(150, 40))
    estimate = owner.post(f"{arena.path}/estimate", {"agents": entrants, "plan": {"max_trials": 2}})
    assert 0 < arena.play(entrants, max_trials=2)["cost"] <= estimate["cost"]
    results = arena.play(entrants, max_cost=0.2)
    assert "cap on cost" in results["message"] and 0 < results["cost"] <= 0.2
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 0.5})
    results = arena.play(entrants)
    assert (results["state"], "higher cap" in results["message"]) == ("paused", True)


def test_whoever_opens_a_game_pays_for_its_endpoint(arena, admin, owner, remote, service):
    paid = remote(service.url, free=False, input_price=100, output_price=100)
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 5})
    service.answer = lambda path, body: said("Hello.", tokens=(150, 50))
    path = arena.open_game(mode="referee", imitator=paid, target=arena.enrol(Script("Bob"))[0])
    run_jobs()
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    run_jobs()
    assert allowance(owner.user) == pytest.approx(5 - 200 * 100 / 1e6)


def test_a_bad_key_never_fails_a_trial_however_often_one_resumes(arena, owner, remote, service):
    entrant = remote(service.url)
    service.answer = lambda path, body: (401, {"error": {"message": "Bad key"}})
    path = imitating(arena, entrant)["path"]
    for _ in range(2):
        assert "will go on" in resumed(arena, path)["message"]
    service.answer = lambda path, body: said("Hello.", tokens=(100, 5))
    assert resumed(arena, path)["state"] == "finished"
    assert owner.get(f"{path}/trials?show=failed") == []


def test_a_conversation_that_a_working_service_keeps_rejecting_fails_its_trial(arena, owner, remote, service):
    entrant = remote(service.url)
    service.answer = lambda path, body: (400, {}) if "Pretend" in str(body) else said("Hello.")
    results = imitating(arena, entrant)
    assert results["state"] == "paused"
    arms = resumed(arena, results["path"])["claims"]["Remote>=Bob"]["arms"]
    assert arms["imitator"]["failures"] == {"rejected": arms["imitator"]["trials"]}


def test_pausing_keeps_the_paid_replies_and_shows_what_was_taken(arena, admin, owner, remote, service):
    entrants = [remote(service.url, free=False, input_price=100, output_price=100), *arena.enrol(Script("Bob"))]
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 5})
    path = arena.start(entrants, max_cost=0.3)

    def pause_in_mid_call(path_, body):
        Job.objects.filter(kind="arena.tournament").update(cancelling=True)
        connection.close()
        for run in list(runner.active):
            run.wanted = False
        time.sleep(0.2)  # Long enough for a waiting thread to notice.
        return said("SAME", tokens=(150, 40))

    service.answer, service.requests = pause_in_mid_call, []
    run_jobs()
    results = arena.results(path)
    stored = sum(line["cost"] > 0 for trial in owner.get(f"{path}/trials") for line in trial["lines"])
    assert (results["state"], stored) == ("paused", len(service.requests))
    assert results["cost"] == pytest.approx(5 - allowance(owner.user)) == pytest.approx(stored * 0.019)


def test_calls_that_cost_more_than_estimated_cannot_pass_the_cap_on_cost(arena, admin, owner, remote, service):
    entrants = [remote(service.url, free=False, input_price=100, output_price=100), *arena.enrol(Script("Bob"))]
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 5})
    service.answer = lambda path, body: (200, {"choices": said("Hmm. " * 20)[1]["choices"]})  # Billed at its worst
    results = arena.play(entrants, max_cost=0.25)
    assert "cap on cost" in results["message"] and results["can_go_on"]
    assert 0.1 < results["cost"] <= 0.25
    assert results["cost"] == pytest.approx(5 - allowance(owner.user))
