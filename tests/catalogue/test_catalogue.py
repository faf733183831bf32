import shutil

import pytest

from tests.support.people import run_jobs
from treadle.catalogue.models import CatalogueModel


def test_an_admin_adds_a_folder_and_it_is_loaded_once_to_prove_it(admin, owner, tiny_weights):
    owner.post("models", {"source": tiny_weights.source, "name": "mine"}, status=404)
    added = admin.post("models", {"source": tiny_weights.source, "name": "mine"})
    run_jobs()
    assert CatalogueModel.objects.get(pk=added["id"]).download.state == "done"
    assert "loaded on the" in admin.page("/admin/models/")
    assert "mine" in [model["name"] for model in owner.get("models")]
    assert "already has" in admin.post("models", {"source": tiny_weights.source, "name": "MINE"}, status=409)["detail"]


def test_a_hub_model_is_pinned_to_a_commit(admin):
    added = admin.post("models", {"source": "distilbert/distilgpt2", "name": "again"})
    assert added["revision"] == "2290a62682d06624634c1f46a6ad5be0f47f38aa"


@pytest.mark.parametrize(("source", "cause"), [("/no/such/folder", "no folder"), ("not a name!", "Could not fetch")])
def test_a_model_that_cannot_be_had_is_refused_with_the_cause(admin, source, cause):
    assert cause in admin.client.post("/api/v1/models", {"source": source}, "application/json").json()["detail"]


def test_pickled_weights_are_refused(admin, tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    assert "no safetensors" in admin.post("models", {"source": str(tmp_path)}, status=400)["detail"]


def test_code_that_comes_with_a_model_is_never_run(admin, tiny_weights, tmp_path):
    folder = shutil.copytree(tiny_weights.source, tmp_path / "custom")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    added = admin.post("models", {"source": str(folder)})
    run_jobs()
    assert "could not be loaded" in CatalogueModel.objects.get(pk=added["id"]).download.message
    assert not (tmp_path / "ran").exists()


def test_a_retired_model_starts_nothing_new_but_old_trees_go_on(admin, owner, project):
    trees = f"curation/projects/{project.pk}/trees"
    tree = owner.post(trees, {"prompt": "Once"})["id"]
    tiny, gpt2 = (CatalogueModel.objects.get(name=name).pk for name in ("tiny", "gpt2"))
    admin.patch(f"models/{tiny}", {"retired": True}, status=409)
    admin.post(f"models/{gpt2}/default")
    admin.patch(f"models/{tiny}", {"retired": True})
    assert "no language model called 'tiny'" in owner.post(trees, {"model": "tiny"}, status=400)["detail"]
    assert owner.post(trees, {})["model"] == "gpt2"
    assert owner.get(f"curation/trees/{tree}")["model"] == "tiny"
