"""The home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from treadle.accounts.authentication import public
from treadle.demos import exhibits
from treadle.demos.visits import LONGEST_TEXT
from treadle.plugins.switches import enabled


@public
def front_page(request: HttpRequest) -> HttpResponse:
    context = {"plugins": enabled().values(), "sections": exhibits.listed(), "longest": LONGEST_TEXT}
    return render(request, "shell/home.html", context)
