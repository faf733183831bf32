from django.urls import path

from treadle_party.recap import views as recap
from treadle_party.rooms import views as rooms
from treadle_party.seats import views as seats

urlpatterns = [
    path("", seats.join, name="join"),
    path("play/", seats.play, name="play"),
    path("keep/", seats.keep, name="keep"),
    path("mine/", recap.mine, name="mine"),
    path("recaps/<uuid:party_id>/", recap.recap, name="recap"),
    path("stages/<uuid:room_id>/", rooms.stage, name="stage"),
    path("<uuid:project_id>/", rooms.home, name="home"),
]
