"""Charts on pages that have no script of their own."""

from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

__all__ = ["chart"]


def chart(figure: Any, description: str) -> SafeString:
    """A Plotly figure as a `<t-chart>`, in the site's theme. Its labels stay text, so do not escape them."""
    figure.layout.template = None
    return format_html('<t-chart figure="{}" description="{}"></t-chart>', figure.to_json(), description)
