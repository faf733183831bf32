from django.apps import AppConfig


class AnalyticsConfig(AppConfig):
    name = "treadle.analytics"

    def ready(self) -> None:
        from treadle.analytics import host_usage, job_readings  # noqa: F401 (the first connects itself)
        from treadle.analytics.quotas import check_quotas
        from treadle.analytics.retention import delete_packed_rows
        from treadle.analytics.worker_reports import reporting
        from treadle.jobs import hooks
        from treadle.jobs.housekeeping import tidy

        hooks.work_requested.connect(check_quotas)
        hooks.job_started.connect(job_readings.record_wait)
        hooks.job_ended.connect(job_readings.record_end)
        tidy.connect(delete_packed_rows)
        hooks.around_run.append(job_readings.measured)
        hooks.around_worker.append(reporting)
