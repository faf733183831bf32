from django.urls import path

from treadle.inference import views

urlpatterns = [path("", views.catalogue, name="models")]
