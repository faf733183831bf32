import pytest

from tests.quotes.conftest import one_computing_process  # noqa: F401
from tests.support.people import Person
from treadle.accounts.models import User
from treadle.demos.models import DemoPolicy


def start(person, plugin, text="", status=302, **meta):
    response = person.client.post(f"/demos/start/{plugin}/", {"text": text}, **meta)
    assert response.status_code == status, response.text
    if status == 302:
        person.user = User.objects.get(pk=person.client.session["_auth_user_id"])
        return response["Location"]
    return response


def id_in(path):
    return path.partition("#")[0].split("/")[-2]


def set_policy(**changes):
    DemoPolicy.objects.filter(pk=DemoPolicy.current().pk).update(**changes)


@pytest.fixture
def unprepared(monkeypatch):
    """Readying the other demos takes real encoders, which only the browser test waits for."""
    monkeypatch.setattr("treadle.demos.start.start_preparing", lambda: None)


@pytest.fixture
def guest(install, unprepared):
    """Has started the loom's demo. `tree` is its path in the API."""
    person = Person()
    person.tree = f"curation/trees/{id_in(start(person, 'curation', 'Once upon a time'))}"
    person.root = person.get(person.tree)["nodes"][0]["id"]
    return person
