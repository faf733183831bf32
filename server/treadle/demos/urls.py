from django.urls import path

from treadle.demos import admin_views, home, publication_views, views

urlpatterns = [
    path("", home.home, name="home"),
    path("demos/", home.front_page, name="demos"),
    path("demos/keep/", views.keep, name="keep"),
    path("demos/start/<slug:plugin>/", views.start, name="start-demo"),
    path("public/<uuid:publication_id>/", publication_views.page, name="publication"),
    path("public/<uuid:publication_id>/embed/", publication_views.embed, name="publication-embed"),
    path("public/report/<uuid:exhibit_id>/", views.report, name="report"),
    path("projects/<uuid:project_id>/public/", publication_views.project_publications, name="publications"),
    path("admin/demos/", admin_views.overview, name="admin-demos"),
    path("admin/demos/<uuid:exhibit_id>/", admin_views.moderate, name="moderate-exhibit"),
]
