from django.urls import path

from treadle_quotes.classifiers import views
from treadle_quotes.labels.views import export

urlpatterns = [
    path("<uuid:project_id>/", views.home, name="home"),
    path("classifiers/<uuid:classifier_id>/", views.classifier, name="classifier"),
    path("classifiers/<uuid:classifier_id>/export/", export, name="export"),
]
