from django.urls import path

from treadle_quotes.classifiers import views

urlpatterns = [
    path("<uuid:project_id>/", views.home, name="home"),
    path("classifiers/<uuid:classifier_id>/", views.classifier, name="classifier"),
    path("classifiers/<uuid:classifier_id>/export/", views.export, name="export"),
]
