"""Each of the host's forms of shared data refuses to overwrite a change made after it was opened."""

import pytest

from tests.coiner.conftest import add_word
from tests.support.forms import Page
from treadle.accounts.models import User

FORMS = [
    ("/projects/{project}/settings/", "PATCH projects/{project}", {"name": "Renamed"}),
    ("/projects/{project}/settings/", "PATCH projects/{project}/members/{user}", {"role": "viewer"}),
    ("/projects/{project}/public/", "POST demos/projects/{project}/publications", {"offered": True}),
    ("/admin/people/", "PUT admin/policy", {"daily_tokens": 5}),
    ("/admin/people/{user}/", "PUT admin/people/{user}/quotas", {"daily_minutes": 5}),
    ("/admin/people/{user}/", "PUT models/caps/{user}", {"dollars": 5}),
    ("/admin/demos/", "PUT admin/demos", {"per_guest": 5}),
]


@pytest.mark.database
def test_a_stale_form_is_refused_and_a_fresh_one_is_saved(owner, editor, project):
    User.objects.filter(pk=owner.user.pk).update(is_admin=True)
    add_word(project, owner, "hushment")
    owner.post(f"demos/projects/{project.pk}/publications", {"kind": "coiner.lexicon", "item": project.pk})
    for page, call, change in FORMS:
        page, call = (each.format(project=project.pk, user=editor.user.pk) for each in (page, call))
        opened = Page(owner.page(page)).form(call).values
        owner.call(*call.split(), opened | change)
        assert "Someone changed this" in owner.call(*call.split(), opened, status=409)["detail"], call
        owner.call(*call.split(), Page(owner.page(page)).form(call).values)
