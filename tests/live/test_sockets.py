import pytest
from django.core.cache import cache
from django.db import transaction
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.site import eventually
from treadle.accounts.models import ApiToken
from treadle.live import limits
from treadle.sdk.projects import project_topic

pytestmark = pytest.mark.database


@pytest.fixture
def listener(socket_of, project, editor):
    listener = socket_of(editor)
    assert listener.subscribe(f"project:{project.pk}")
    return listener


def closing_code(listener):
    with pytest.raises(ConnectionClosed) as closed:
        listener.next("secret")
    return closed.value.rcvd.code


def test_a_burst_arrives_whole_numbered_and_in_order(listener, project):
    start = listener.heard[-1]["number"]
    for index in range(500):
        project_topic.publish(project.pk, "tick", index)
    heard = [listener.next("tick") for _ in range(500)]
    assert [(each["number"] - start, each["data"]) for each in heard] == [(index + 1, index) for index in range(500)]


def test_an_event_leaves_only_if_its_transaction_commits(listener, project):
    with transaction.atomic():
        project_topic.publish(project.pk, "tick", "lost")
        transaction.set_rollback(True)
    project_topic.publish(project.pk, "tick", "kept")
    assert listener.next("tick")["data"] == "kept"


def test_signing_out_closes_the_socket_before_the_next_event(listener, project, editor):
    editor.client.post("/account/sign-out/")
    project_topic.publish(project.pk, "secret")
    assert closing_code(listener) == 4401


def test_a_new_password_closes_the_socket(listener, editor):
    editor.user.set_password("changed elsewhere")
    editor.user.save()
    assert closing_code(listener) == 4401


def test_revoking_a_token_closes_its_socket(socket_of, project, owner, stranger):
    token = ApiToken(user=owner.user)
    listener = socket_of(stranger, Authorization=f"Bearer {token.issue()}")
    assert listener.subscribe(f"project:{project.pk}")
    owner.client.post(f"/account/tokens/{token.pk}/revoke/")
    assert closing_code(listener) == 4401


def test_losing_access_ends_the_subscription_before_the_next_event(listener, project, owner, editor):
    owner.delete(f"projects/{project.pk}/members/{editor.user.pk}")
    project_topic.publish(project.pk, "secret")
    assert listener.next("denied", "secret")["kind"] == "denied"
    assert listener.subscribe("models:all")
    assert "secret" not in [message["kind"] for message in listener.heard]


def test_only_this_very_origin_may_connect(socket_of, site, owner):
    assert socket_of(owner, Origin=site).subscribe("models:all")
    for origin in "http://127.0.0.1:1", site.replace("http", "https"), "null":
        with pytest.raises(InvalidStatus):
            socket_of(owner, Origin=origin)


@pytest.mark.parametrize("message", ["{", "[]", '{"action": "subscribe", "topic": 3}', b"\x00", "[" * 3000])
def test_a_malformed_message_closes_the_socket(listener, message):
    listener.socket.send(message)
    assert closing_code(listener) == 4400


def test_unknown_topics_are_denied(listener):
    assert [listener.subscribe(name) for name in ("nothing:1", "project:not-a-uuid", "project")] == [False] * 3


def test_presence_follows_sockets(socket_of, project, owner, viewer):
    topic = f"tree:{owner.post(f'curation/projects/{project.pk}/trees', {})['id']}"
    first, second = socket_of(owner), socket_of(viewer)
    first.subscribe(topic)
    assert first.next("presence")["data"] == ["olive"]
    second.subscribe(topic)
    assert first.next("presence")["data"] == ["olive", "victor"]
    second.socket.close()
    assert first.next("presence")["data"] == ["olive"]


def test_denied_subscriptions_store_nothing_and_have_a_limit(socket_of, stranger, monkeypatch):
    monkeypatch.setattr(limits, "DENIALS_PER_MINUTE", 3)
    first, second = socket_of(stranger), socket_of(stranger)
    assert [first.subscribe(f"nothing:{index}") for index in range(3)] == [False] * 3
    assert cache.get_many([f"events:nothing:{index}" for index in range(3)]) == {}
    second.socket.send('{"action": "subscribe", "topic": "nothing:3"}')
    assert closing_code(second) == 4429


@pytest.mark.parametrize("limit", ["STRANGERS_SOCKETS", "STRANGERS_CONNECTIONS_PER_MINUTE"])
def test_strangers_sockets_have_limits_that_spare_members(socket_of, stranger, owner, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    first, _ = socket_of(stranger), socket_of(stranger)
    with pytest.raises(InvalidStatus):
        socket_of(stranger)
    assert socket_of(owner).subscribe("models:all")
    first.socket.close()
    eventually(lambda: limits._open.total() == 1)
