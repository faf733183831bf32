"""Models for tests: a tiny random one for logic, and the real small ones for claims about models."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support import tiny_model
from treadle.sdk.language import LanguageModel, Weights, named


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    """Built once and copied, which spares the other test processes from importing torch."""
    recipe = hashlib.sha256(Path(tiny_model.__file__).read_bytes()).hexdigest()[:12]
    built = Path(os.environ["TEST_CACHE_DIR"], f"tiny-{recipe}")
    with FileLock(f"{built}.lock"):
        if not (built / "model.safetensors").exists():
            tiny_model.save_tiny_model(built)
    return Weights(str(shutil.copytree(built, tmp_path_factory.mktemp("tiny"), dirs_exist_ok=True)))


@pytest.fixture(scope="session")
def tiny(tiny_weights):
    return LanguageModel(tiny_weights)


@pytest.fixture(scope="session")
def smollm():
    return LanguageModel(named("SmolLM2-135M"))
