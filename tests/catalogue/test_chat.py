import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.endpoints import said
from treadle.accounts.models import AuditEntry
from treadle.backends.remote.endpoint import Endpoint
from treadle.catalogue.models import CatalogueModel
from treadle.catalogue.remote_handles import remote
from treadle.sdk.chat import ChatFailure, allowance, chat
from treadle.sdk.language import Message

KEY = "sk-very-private"
HELLO = [Message("system", "Be brief."), Message("user", "Hello"), Message("user", "there")]


def add(admin, url, **more):
    body = {"service": "chat", "url": url, "model": "talker", "key": KEY, "free": True} | more
    return CatalogueModel.objects.get(pk=admin.post("models/endpoints", body)["id"])


@pytest.fixture
def model(admin, service):
    return add(admin, f"{service.url}/v1")


def test_a_real_llama_cpp_server_chats_and_reports_overflow(admin, llama_server):
    model = add(admin, llama_server)
    question = [Message("user", "What is the capital of France?")]
    assert "Paris" in chat(model, question, user=None, max_tokens=12, temperature=0).text
    with pytest.raises(ChatFailure) as failure:
        chat(model, [Message("user", "word " * 600)], user=None, max_tokens=4)
    assert failure.value.kind == "overflow"


def test_only_what_was_set_is_sent(model, service):
    assert chat(model, HELLO, user=None, max_tokens=9).text == "Hello."
    turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello\n\nthere"}]
    assert service.requests[-1]["body"] == {"model": "talker", "messages": turns, "max_tokens": 9}
    assert service.requests[-1]["headers"]["Authorization"] == f"Bearer {KEY}"


def test_a_model_that_rejects_max_tokens_gets_the_newer_name(model, service):
    refusal = 400, {"error": {"message": "Use 'max_completion_tokens' instead."}}
    service.answer = lambda path, body: refusal if "max_tokens" in body else said("<think>I am told to…</think> Hi")
    assert chat(model, HELLO, user=None, max_tokens=9).text == "Hi"
    assert service.requests[-1]["body"]["max_completion_tokens"] == 9


def test_anthropic_takes_the_system_prompt_apart_and_its_thinking_is_dropped(admin, service):
    blocks = [{"type": "thinking", "thinking": "secret", "signature": ""}, {"type": "text", "text": "Hi"}]
    answer = {"content": blocks, "stop_reason": "end_turn", "usage": {"input_tokens": 7, "output_tokens": 2}}
    service.answer = lambda path, body: (200, answer)
    model = add(admin, service.url, service="anthropic")
    reply = chat(model, HELLO, user=None, max_tokens=9, temperature=0.5)
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("Hi", 7, 2)
    sent = service.requests[-1]
    assert (sent["path"], sent["headers"]["Authorization"]) == ("/v1/messages", f"Bearer {KEY}")
    assert (sent["body"]["system"], len(sent["body"]["messages"]), sent["body"]["temperature"]) == ("Be brief.", 1, 0.5)
    service.answer = lambda path, body: (529, {"type": "error", "error": {"type": "overloaded_error"}})
    with pytest.raises(ChatFailure) as failure:
        chat(model, HELLO, user=None, max_tokens=9)
    assert failure.value.retryable


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ((429, {"error": {"message": "Slow down"}}), "rate_limit"),
        ((503, {}), "unavailable"),
        ((401, {"error": {"message": f"Incorrect key {KEY}, or sk-ve****vate"}}), "rejected"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "overflow"),
        ((200, {"unexpected": True}), "rejected"),
        (said(None, refusal="No."), "refusal"),
        (said(None, "length"), "empty"),
        (said("<think>cut off while thinking", "length"), "empty"),
        (said("From a prompt that was silently cut", tokens=(20, 5)), "overflow"),
    ],
)
def test_failures_are_told_apart_and_never_repeat_the_key(model, service, answer, kind):
    service.answer = lambda path, body: answer
    text = "word " * 100 if kind == "overflow" else "Hello"
    with pytest.raises(ChatFailure) as failure:
        chat(model, [Message("user", text)], user=None, max_tokens=9)
    assert failure.value.kind == kind
    assert "sk-" not in str(failure.value)


def test_a_slow_service_times_out(service):
    service.answer = lambda path, body: time.sleep(1) or said("Late")
    with pytest.raises(ChatFailure) as failure:
        remote.call(
            "treadle.backends.remote.chat:reply", Endpoint("openai", service.url, "slow", timeout=0.1), HELLO, 9, {}
        )
    assert failure.value.kind == "timeout"


def test_the_key_is_write_only_and_encrypted(model, admin, service):
    stored = str([*CatalogueModel.objects.values(), *AuditEntry.objects.values()])
    assert KEY not in stored + admin.page("/admin/models/") + str(admin.get("models")) + repr(model.endpoint)
    admin.put(f"models/{model.pk}/key", {"key": "sk-newer"})
    model.refresh_from_db()
    chat(model, HELLO, user=None, max_tokens=9)
    assert service.requests[-1]["headers"]["Authorization"] == "Bearer sk-newer"


def test_an_endpoint_is_paid_unless_marked_free_and_must_answer(admin, service):
    body = {"service": "chat", "url": service.url, "model": "m"}
    assert "Give both prices" in admin.post("models/endpoints", body, status=400)["detail"]
    assert "no password" in admin.post("models/endpoints", body | {"url": "http://a:b@127.0.0.1"}, status=400)["detail"]
    service.answer = lambda path, body: (401, {})
    assert "answered 401" in admin.post("models/endpoints", body | {"free": True}, status=502)["detail"]


@pytest.mark.database
def test_a_paid_model_is_off_without_a_cap_and_calls_at_once_cannot_pass_it(admin, owner, service):
    model = add(admin, service.url, free=False, input_price=1000, output_price=100_000)

    def attempt(_=None):
        try:
            return chat(model, [Message("user", "Hi")], user=owner.user, max_tokens=5).cost
        except ChatFailure as failure:
            return failure.kind

    assert (attempt(), len(service.requests)) == ("cap", 1)
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 1.2})
    with ThreadPoolExecutor(6) as threads:
        outcomes = list(threads.map(attempt, range(6)))
    assert sorted(map(str, outcomes)) == ["0.51"] * 2 + ["cap"] * 4  # 10 tokens at $0.001 and 5 at $0.1.
    assert allowance(owner.user) == pytest.approx(0.18)
    assert "spent $1.02" in admin.page(f"/admin/people/{owner.user.pk}/")
