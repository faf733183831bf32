"""Models for tests: a tiny random one for logic, and the real small ones for claims about models."""

import pytest

from tests.support.tiny_model import save_tiny_model
from treadle.sdk.language import LanguageModel, named


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny(tiny_weights):
    return LanguageModel(tiny_weights)


@pytest.fixture(scope="session")
def smollm():
    return LanguageModel(named("SmolLM2-135M"))
