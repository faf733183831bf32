from django.urls import path

from treadle.admin import views

urlpatterns = [
    path("", views.dashboard, {"board": "people"}, name="admin"),
    path("dashboards/<slug:board>/", views.dashboard, name="dashboard"),
    path("jobs/", views.jobs, name="admin-jobs"),
    path("plugins/", views.plugins, name="admin-plugins"),
    path("audit/", views.audit_log, name="audit"),
]
