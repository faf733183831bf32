"""Schemathesis makes up requests for every operation, sent to real objects by their owner. None may cause a 500."""

import os
import re
from contextlib import suppress
from unittest import SkipTest

import pytest
import schemathesis
from django.core.cache import cache
from django.core.wsgi import get_wsgi_application
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable

from tests.test_outsiders import worlds  # noqa: F401
from treadle.accounts.models import ApiToken

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
# These would contact whatever address or Hub name was made up, or fetch a model.
OUTWARD = re.compile(r"/api/v1/models(/endpoints|/listings|/\{model_id\}/(download|test|probe))?$")


@pytest.mark.slow
def test_no_request_breaks_the_server(worlds, owner, monkeypatch):  # noqa: F811
    owner.user.is_admin = True
    owner.user.save()
    token = {"Authorization": f"Bearer {ApiToken(user=owner.user).issue()}"}
    # Each request is rolled back, which the closing of connections between requests would prevent.
    monkeypatch.setattr("django.db.connection.close_if_unusable_or_obsolete", lambda: None)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    broken, sent = {}, {}

    def exercise(operation, mode):
        known = worlds[""].parameters | worlds.get(operation.path.split("/")[3], worlds[""]).parameters

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            if (request := repr((operation.label, case.query, case.body))) in sent:
                return
            case.path_parameters = {name: str(known[name]) for name in re.findall(r"{(\w+)}", operation.path)}
            with transaction.atomic():
                try:
                    sent[request] = case.call(headers=token).status_code
                    assert sent[request] != 500
                except Exception as error:
                    broken[operation.label] = f"{error!r} for {case.query or ''} {str(case.body)[:300]}"
                transaction.set_rollback(True)

        cache.clear()
        with suppress(pytest.skip.Exception, Unsatisfiable, SkipTest):  # Some operations take nothing to get wrong.
            send()

    for found in schema.get_all_operations():
        if not OUTWARD.match((operation := found.ok()).path):
            takes_input = operation.body or operation.query
            for mode in schemathesis.GenerationMode if takes_input else [schemathesis.GenerationMode.POSITIVE]:
                exercise(operation, mode)
    assert not broken, "\n".join(f"{label}: {what}" for label, what in broken.items())
    assert sum(status in (200, 422) for status in sent.values()) > 200
