from django.urls import path

from treadle.demos import admin_views, front, public_views, views

urlpatterns = [
    path("demos/", front.front_page, name="demos"),
    path("demos/keep/", views.keep, name="keep"),
    path("demos/start/<slug:plugin>/", views.start, name="start-demo"),
    path("public/<uuid:publication_id>/", public_views.page, name="publication"),
    path("public/<uuid:publication_id>/embed/", public_views.embed, name="publication-embed"),
    path("public/report/<uuid:exhibit_id>/", views.report, name="report"),
    path("projects/<uuid:project_id>/public/", public_views.publications, name="publications"),
    path("admin/demos/", admin_views.overview, name="admin-demos"),
    path("admin/demos/<uuid:exhibit_id>/", admin_views.judge, name="judge-exhibit"),
]
