import pytest

from tests.support.people import run_jobs
from treadle.catalogue.downloads import start_download
from treadle.catalogue.lookup import find_model
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.models import Job
from treadle.sdk.registries import scorers
from treadle_example.models import Word


@pytest.fixture
def job(owner, project):
    return owner.post(f"example/projects/{project.pk}/words", {"text": "weft"})["id"]


def test_the_admin_cancels_and_retries_anyones_job(job, admin, owner):
    admin.post(f"admin/jobs/{job}/retry", status=409)
    assert admin.post(f"admin/jobs/{job}/cancel")["state"] == "cancelled"
    assert admin.post(f"admin/jobs/{job}/retry")["state"] == "queued"
    run_jobs()
    assert owner.get(f"jobs/{job}")["result"] == 4
    admin.post(f"admin/jobs/{job}/retry", status=409), admin.post(f"admin/jobs/{job}/cancel", status=409)
    assert f"retried the job {job}" in admin.page("/admin/audit/?search=RETRIED")
    assert "cancelled the job" not in admin.page("/admin/audit/?search=RETRIED")


@pytest.mark.parametrize(("error", "shown"), [(Refused("No “weft”."), "is private to"), (KeyError(), "log has it")])
def test_the_admin_sees_why_a_job_failed_unless_that_could_quote_someone(error, shown, job, admin, monkeypatch):
    def fail(*args):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr("treadle.sdk.compute.run", fail)
        run_jobs()
    [listed] = admin.get("admin/jobs?state=failed")
    assert shown in listed["message"] and listed["by"] == "olive"
    assert "weft" not in admin.page("/admin/jobs/")
    admin.post(f"admin/jobs/{job}/retry"), run_jobs()
    assert Word.objects.get().letters == 4


def test_only_the_admin_is_told_that_the_default_model_failed_and_can_try_again(admin, owner):
    queue.end(job := start_download(find_model(), user=None), Job.State.FAILED, "No network.")
    assert "No network." not in owner.page("/projects/")
    assert f"admin/jobs/{job.pk}/retry" in admin.page("/projects/")
    admin.post(f"admin/jobs/{job.pk}/retry")
    assert f'<t-job job="{job.pk}"' in owner.page("/projects/")


def test_a_job_that_discarded_its_work_is_not_retried(admin):
    job = Job.objects.create(kind="curation.draw", lane="interactive", state="failed")
    assert "not discarded" in admin.post(f"admin/jobs/{job.pk}/retry", status=409)["detail"]


def test_a_plugin_is_switched_off_for_everyone_and_comes_back_whole(admin, owner, project):
    word = Word.objects.create(project=project, created_by=owner.user, text="kept", letters=4)
    assert "cannot be on without Loom" in admin.put("admin/plugins/curation", {"on": False}, status=409)["detail"]
    admin.put("admin/plugins/example", {"on": False})
    assert "admin has switched Example off" in owner.page(f"/example/{project.pk}/", status=404)
    owner.get(f"example/words/{word.pk}", status=404), admin.get("admin/dashboards/plugin-example", status=404)
    assert "example.length" not in [scorer.key for scorer in scorers.available(project)]
    assert "Example" not in owner.page(f"/projects/{project.pk}/settings/")
    assert "kept" in owner.page("/api/v1/me/export")
    owner.patch(f"projects/{project.pk}", {"plugins": ["curation"]})
    admin.put("admin/plugins/example", {"on": True})
    assert owner.get(f"example/words/{word.pk}") == {"letters": 4}


def test_the_admin_tests_a_model(admin):
    job = admin.post(f"models/{find_model().pk}/test")["id"]
    run_jobs()
    assert "it wrote “The weaver" in admin.get(f"jobs/{job}")["result"]
    assert "it wrote “The weaver" in admin.page("/admin/models/")
