from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict


class Renderer(TemplatesSetting):
    form_template_name = "shell/form.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: nothing, unless it was sent."""
    return request.POST if request.method == "POST" else None
