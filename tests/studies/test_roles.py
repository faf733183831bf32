from importlib import import_module

import pytest

from tests.test_outsiders import METHODS, attempt, routes
from treadle.api import api


@pytest.mark.parametrize("plugin", ["arena", "studies"])
def test_a_viewer_can_change_nothing(plugin, owner, viewer, project):
    world, document = import_module(f"tests.{plugin}.world").populate(project, owner), api.get_openapi_schema()
    parameters = {"project_id": project.pk} | world.parameters
    answers = {
        f"{method} {route}": attempt(viewer, method, route, world, parameters, document).status_code
        for route in routes()
        for method in METHODS
        if route.startswith(f"api/v1/{plugin}/") and method != "GET"
    }
    assert 403 in answers.values()
    assert [call for call, status in answers.items() if status not in (403, 404, 405)] == []
