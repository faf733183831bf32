from django import template

from treadle.demos.availability import open_demos

register = template.Library()
register.simple_tag(open_demos)
