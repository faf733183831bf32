import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.competitions.contest import Contest
from tests.support.people import PASSWORD, Person
from treadle.accounts.invitations import first_admin_link, invite
from treadle.accounts.models import ApiToken, Invitation, User
from treadle.operations.address import note_address

pytestmark = pytest.mark.database


def join(link, name, password=PASSWORD):
    return Client().post(link, {"username": name, "password1": password, "password2": password})


def sign_in(name, password):
    return Client().post("/account/sign-in/", {"login": name, "password": password})


def test_the_first_link_makes_one_admin_and_spends_all_others(install):
    other, link = first_admin_link(), first_admin_link()
    assert join(link, "ada").status_code == 302
    assert join(other, "eve").status_code == 404
    assert join(link, "eve").status_code == 404
    assert list(User.objects.values_list("username", "is_admin")) == [("ada", True)]
    assert first_admin_link() is None


def test_a_refused_sign_up_does_not_spend_the_link(admin):
    link = invite(admin.user)
    assert "too common" in join(link, "bea", "password").text
    assert "name is taken" in join(link, "ADA").text
    assert join(link, "bea").status_code == 302
    assert not User.objects.get(username="bea").is_admin


def test_a_link_expires(admin):
    link = invite(admin.user)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in Person().page(link, status=404)


def test_the_admin_withdraws_unused_links_but_not_those_of_projects(admin, owner, project):
    own, theirs = invite(admin.user), invite(owner.user, project, "editor")
    assert "1 link is unused" in admin.page("/admin/people/")
    admin.delete("admin/invitations")
    assert [join(link, "bea").status_code for link in (own, theirs)] == [404, 302]
    assert admin.post("admin/invitations")["url"].startswith("http://testserver/join/")


def test_sign_in_ignores_the_case_of_the_name_and_locks_after_five_failures(owner):
    assert sign_in("Olive", PASSWORD).status_code == 302
    for _ in range(5):
        assert "not correct" in sign_in("olive", "guess").text
    assert "Too many" in sign_in("olive", PASSWORD).text


def test_a_reset_link_works_once_and_ends_other_sessions_and_tokens(admin, owner):
    link = re.search(
        r'<t-copy value="(.+?)"', admin.client.post(f"/admin/people/{owner.user.pk}/reset/", follow=True).text
    )[1]
    bearer = {"Authorization": f"Bearer {ApiToken(user=owner.user).issue()}"}
    visitor = Client()
    form = visitor.get(link).url
    assert "API tokens stop working" in visitor.get(form).text
    visitor.post(form, {"new_password1": "a new shuttle", "new_password2": "a new shuttle"})
    assert visitor.get("/api/v1/me").json()["username"] == "olive"
    owner.get("me", status=401), owner.get("me", status=401, **bearer)
    assert "has been used" in Client().get(link).text
    assert sign_in("olive", "a new shuttle").status_code == 302


def test_the_command_line_makes_a_reset_link_too(admin):
    note_address("http://testserver")
    call_command("resetlink", "ADA", stdout=(output := io.StringIO()))
    assert "Set password" in Client().get(output.getvalue().strip(), follow=True).text


def test_changing_the_password(owner):
    fields = {"oldpassword": PASSWORD, "password1": "a new shuttle", "password2": "a new shuttle"}
    assert "Current password" in owner.page("/account/password/")
    assert owner.client.post("/account/password/", fields).url == "/account/"
    assert sign_in("olive", "a new shuttle").status_code == 302


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(owner, stranger):
    shown = owner.client.post("/account/", {"name": "notebook"}, follow=True)
    assert shown.redirect_chain == [("/account/", 302)], "A reload would send the form again."
    secret = re.search(r'<t-copy value="(.+?)"', shown.text)[1]
    assert secret not in owner.page("/account/") + str(ApiToken.objects.values().get())
    assert stranger.get("me", Authorization=f"Bearer {secret}")["username"] == "olive"
    owner.client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    stranger.get("me", status=401, Authorization=f"Bearer {secret}")


def test_a_session_needs_its_csrf_token_and_an_api_token_does_not(owner):
    strict = Client(enforce_csrf_checks=True)
    bearer = {"Authorization": f"Bearer {ApiToken(user=owner.user).issue()}"}
    assert strict.post("/api/v1/projects", {"name": "A"}, "application/json", headers=bearer).status_code == 200
    strict.force_login(owner.user)
    assert strict.post("/api/v1/projects", {"name": "A"}, "application/json").status_code == 403


def test_the_api_limits_each_person_separately(owner, outsider, monkeypatch):
    monkeypatch.setattr("treadle.accounts.limits.CALLS_PER_MINUTE", 2)
    owner.get("me"), owner.get("me")
    assert "Come back in a minute" in owner.get("me", status=429)["detail"]
    outsider.get("me")


def test_a_names_hint_and_its_error_agree(admin):
    rule = "Use only letters, digits and . _ - + @, with no spaces."
    assert join(link := invite(admin.user), "b e a").text.count(rule) == 2
    assert join(link, "b.e_a-+@1").status_code == 302


@pytest.mark.parametrize("way", ["member by invitation", "member by a competition", "guest", "stranger to guest"])
def test_joining_leaves_other_tabs_working(way, owner, project, monkeypatch):
    monkeypatch.setattr("treadle.demos.start.start_preparing", lambda: None)
    person = Person() if way == "stranger to guest" else Person("wren", kind=way.split()[0])
    link = Contest(owner, project).link() if "competition" in way else invite(owner.user, project, "editor")
    person.page(link)
    before = person.client.cookies["treadle_csrf"].value
    fields = {"username": "bea", "password1": PASSWORD, "password2": PASSWORD}
    assert person.client.post("/demos/start/curation/" if person.user is None else link, fields).status_code == 302
    assert person.client.cookies["treadle_csrf"].value == before
    person.get("me")
