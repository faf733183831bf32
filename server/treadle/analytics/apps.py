from django.apps import AppConfig


class AnalyticsConfig(AppConfig):
    name = "treadle.analytics"

    def ready(self) -> None:
        from treadle.analytics import host_usage, job_readings  # noqa: F401 (the first connects itself)
        from treadle.analytics.pulse import pulsing
        from treadle.analytics.quotas import check_quotas
        from treadle.jobs import hooks

        hooks.work_requested.connect(check_quotas)
        hooks.job_started.connect(job_readings.record_wait)
        hooks.job_ended.connect(job_readings.record_end)
        hooks.around_run.append(job_readings.measured)
        hooks.around_worker.append(pulsing)
