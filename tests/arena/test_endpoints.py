import pytest

from tests.arena.scripts import Script
from tests.support.endpoints import said
from tests.support.people import run_jobs
from treadle.sdk.chat import allowance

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
