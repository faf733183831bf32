from django.urls import path

from treadle.projects import views

urlpatterns = [
    path("", views.projects, name="projects"),
    path("<uuid:project_id>/", views.overview, name="project"),
    path("<uuid:project_id>/settings/", views.settings, name="project-settings"),
]
