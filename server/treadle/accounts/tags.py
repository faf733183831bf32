from django import template

from treadle.accounts.models import Policy

register = template.Library()


@register.simple_tag
def sign_up_is_open() -> bool:
    return Policy.current().sign_up == Policy.SignUp.OPEN


@register.simple_tag
def who_invites() -> str:
    return "the admin" if Policy.current().sign_up == Policy.SignUp.ADMIN else "a member"
