from datetime import datetime
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from treadle.analytics import blocks
from treadle.analytics.models import Reading, Usage


@pytest.fixture
def happen(install):
    """Stores an event at a time in UTC."""

    def store(when, user=None, plugin="example", kind="count", source=Usage, **fields):
        fields = {"who": user.kind if user else "nobody", **fields}
        source.objects.create(at=datetime.fromisoformat(f"{when}Z"), user=user, plugin=plugin, kind=kind, **fields)

    return store


@pytest.fixture
def tables(admin, monkeypatch):
    """A dashboard's rows by panel, which must be the same before and after its events are packed."""
    monkeypatch.setattr(blocks, "BLOCK_EVENTS", 3)

    def read(board, **asked):
        panels = admin.get(f"admin/dashboards/{board}?{urlencode(asked)}")["panels"]
        assert [panel["key"] for panel in panels if panel["problem"]] == []
        return {panel["key"]: panel["rows"] for panel in panels}

    def read_both_ways(board, **asked):
        asked.setdefault("last", timezone.now().date())  # Midnight may come between the two.
        loose = read(board, **asked)
        while blocks.pack(Usage) or blocks.pack(Reading):
            pass
        assert read(board, **asked) == loose
        return loose

    return read_both_ways
