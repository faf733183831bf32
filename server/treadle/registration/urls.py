from django.urls import path

from treadle.registration import views

urlpatterns = [
    path("account/sign-up/", views.sign_up, name="sign-up"),
    path("join/<slug:secret>/", views.join, name="join"),
]
