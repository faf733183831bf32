from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict


class Renderer(TemplatesSetting):
    form_template_name = "shell/form.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to, or None if the request is not a POST."""
    return request.POST if request.method == "POST" else None


def show_once(request: HttpRequest, label: str, secret: str) -> None:
    """Show a secret to copy on the next page. The form's view can then redirect, so a reload makes no second one."""
    messages.info(request, secret, extra_tags=label)
