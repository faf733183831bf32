from django.urls import path

from treadle.catalogue import views

urlpatterns = [
    path("admin/models/", views.catalogue, name="models"),
    path("models/", views.better_model, name="better-model"),
]
