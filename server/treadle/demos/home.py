"""The home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from treadle.accounts.authentication import public
from treadle.demos import exhibits
from treadle.demos.start import LONGEST_TEXT
from treadle.plugins.switches import enabled


@public
def front_page(request: HttpRequest) -> HttpResponse:
    context = {"plugins": enabled().values(), "sections": exhibits.listed(), "longest": LONGEST_TEXT}
    return render(request, "demos/home.html", context)


@public
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("projects")
    return front_page(request)
