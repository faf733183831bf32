from django.urls import path

from treadle_curation.pieces import views as piece_views
from treadle_curation.trees import views

urlpatterns = [
    path("<uuid:project_id>/", views.home, name="home"),
    path("trees/<uuid:tree_id>/", views.tree, name="tree"),
    path("pieces/<uuid:piece_id>/", piece_views.piece, name="piece"),
    path("pieces/<uuid:piece_id>/branches/<int:branch>/", piece_views.multiverse, name="multiverse"),
    path("pieces/<uuid:piece_id>/embed/", piece_views.embed, name="embed"),
    path("pieces/<uuid:piece_id>/badge.svg", piece_views.badge, name="badge"),
    path("pieces/<uuid:piece_id>/card.png", piece_views.card, name="card"),
]
