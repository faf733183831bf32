from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client import generate_latest

from treadle.analytics import blocks, metrics
from treadle.analytics.models import Reading, Usage
from treadle.jobs.housekeeping import tidy
from treadle.projects.models import Activity
from treadle_competitions.models import Notice

pytestmark = pytest.mark.database


def days_ago(days):
    return timezone.now().replace(microsecond=0) - timedelta(days=days)


def test_old_packed_rows_go_but_metrics_and_a_persons_export_keep_them(owner, project, monkeypatch):
    def exported():
        rows = owner.get("me/export")["tables"]["analytics.usage by user"]
        return [{name: value for name, value in row.items() if name != "id"} for row in rows]

    monkeypatch.setattr(blocks, "BLOCK_EVENTS", 2)
    Usage.objects.all().delete()
    for days in 400, 370, 300, 20:
        Usage.objects.create(at=days_ago(days), user=owner.user, project=project, plugin="p", kind="k", amount=days)
    for days in 40, 20, 50:  # The last one fills no block.
        Reading.objects.create(at=days_ago(days), kind="tokens", model="m", tokens=days)
    before, export = generate_latest(metrics.Install()), exported()
    assert b'treadle_tokens_total{model="m"} 110.0' in before
    while blocks.pack(Usage) or blocks.pack(Reading):
        assert generate_latest(metrics.Install()) == before
    tidy.send(None)

    assert sorted(Usage.objects.values_list("amount", flat=True)) == [20, 300]
    assert sorted(Reading.objects.values_list("tokens", flat=True)) == [20, 50]
    assert exported() == export
    monkeypatch.setattr(metrics, "load_block", None)  # A scrape reads no block a second time.
    assert generate_latest(metrics.Install()) == before


@pytest.mark.parametrize(("recent", "kept"), [(10, 200), (250, 250)])
def test_a_log_keeps_a_year_and_its_latest_200_lines(recent, kept, owner, project):
    Activity.objects.all().delete()
    Activity.objects.bulk_create(Activity(project=project, text=str(number)) for number in range(300))
    Activity.objects.exclude(text__in=map(str, range(300 - recent, 300))).update(at=days_ago(366))
    tidy.send(None)
    assert sorted(map(int, Activity.objects.values_list("text", flat=True))) == list(range(300 - kept, 300))


def test_a_competitions_log_is_pruned_too_but_its_announcements_stay(owner, project):
    competition = owner.post(f"competitions/projects/{project.pk}/competitions", {})["id"]
    Notice.objects.all().delete()
    Notice.objects.bulk_create(
        Notice(competition_id=competition, text=str(number), announced=number == 3) for number in range(210)
    )
    Notice.objects.update(at=days_ago(366))
    tidy.send(None)
    assert sorted(map(int, Notice.objects.values_list("text", flat=True))) == [3, *range(10, 210)]
