from django import template

from treadle.demos import declarations
from treadle.demos.models import DemoPolicy
from treadle.plugins.declaration import Plugin

register = template.Library()


@register.simple_tag
def open_demos() -> list[tuple[Plugin, declarations.Demo]]:
    """Those that take a text come first, so that cards of one height share a row."""
    return (
        sorted(declarations.demos.available(), key=lambda each: not each[1].asks)
        if DemoPolicy.current().enabled
        else []
    )
