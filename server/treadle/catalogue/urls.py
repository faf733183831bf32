from django.urls import path

from treadle.catalogue import views

urlpatterns = [path("", views.catalogue, name="models")]
