import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from tests.competitions.contest import Contest, HandDesk
from tests.competitions.meter import meter  # noqa: F401
from tests.support.people import run_jobs


@pytest.fixture
def contest_with(owner, project):
    return lambda **terms: Contest(owner, project, **terms)


@pytest.fixture
def contest(contest_with):
    return contest_with()


@pytest.fixture
def desk(contest):
    """Ann's, with writing open."""
    ann = contest.admit("ann")
    contest.end("registration")
    return contest.desk(ann)


@pytest.fixture
def hand(contest_with):
    """Opens a round under these terms, and gives Ann's simple desk."""

    def open_round(**terms):
        contest = contest_with(**terms)
        ann = contest.admit("ann")
        contest.end("registration")
        return HandDesk(ann, contest.state(ann)["entry"])

    return open_round


@pytest.fixture
def wait(monkeypatch):
    def jump(minutes):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(minutes=minutes))
        run_jobs()

    return jump


@pytest.fixture
def verify(tmp_path, tiny_weights):
    def run(ledger, *options):
        path, said = tmp_path / "ledger.json", io.StringIO()
        path.write_bytes(ledger if isinstance(ledger, bytes) else json.dumps(ledger).encode())
        call_command("verify", path, "--model", tiny_weights.source, *options, stdout=said)
        return said.getvalue()

    return run
