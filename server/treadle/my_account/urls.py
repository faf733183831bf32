from django.urls import path

from treadle.my_account import views

urlpatterns = [
    path("", views.account, name="account"),
    path("tokens/<uuid:token_id>/revoke/", views.revoke_token, name="revoke-token"),
]
