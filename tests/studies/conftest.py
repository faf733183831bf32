import pytest

from tests.studies.lab import MODELS, Lab
from tests.support.tiny_model import save_tiny_model
from treadle.catalogue.models import CatalogueModel


@pytest.fixture(scope="session")
def wide_weights(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("wide"), hidden_size=64)


@pytest.fixture
def lab_with(owner, project, tiny_weights, wide_weights):
    for name, weights in zip(MODELS, (tiny_weights, wide_weights), strict=True):
        CatalogueModel.objects.create(name=name, kind="language", source=weights.source)
    return lambda **design: Lab.start(owner, project, **design)
