from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.people import PASSWORD, Person, run_jobs
from treadle.accounts.invitations import first_admin_link, invite
from treadle.accounts.models import ApiToken, User
from treadle.accounts.password_reset import reset_link
from treadle.analytics.models import Reading
from treadle.jobs.models import Job
from treadle.projects.models import Project


def join(link, name, client=None):
    return (client or Client()).post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def count(person, project, **options):
    return person.post(f"example/projects/{project.pk}/words", {"text": "weft"}, **options)


def audited(admin):
    return [f"{entry['by']} {entry['text']}" for entry in admin.get("admin/audit")["items"]]


@pytest.mark.database
def test_suspending_ends_sessions_tokens_links_and_jobs_for_good_and_keeps_work(admin, owner, project, stranger):
    bearer = {"Authorization": f"Bearer {ApiToken(user=owner.user).issue()}"}
    (idle := Client()).force_login(owner.user)
    link, reset = invite(owner.user, project, "editor"), reset_link(owner.user, by=None)
    count(owner, project)
    admin.patch(f"admin/people/{owner.user.pk}", {"suspended": True})
    owner.get("me", status=401), stranger.get("me", status=401, **bearer)
    assert Client().post("/account/sign-in/", {"login": "olive", "password": PASSWORD}).url == "/account/inactive/"
    assert Job.objects.get().state == "cancelled"
    admin.patch(f"admin/people/{owner.user.pk}", {"suspended": False})
    stranger.get("me", status=401, **bearer), stranger.page(link, status=404)
    assert idle.get("/api/v1/me").status_code == 401, "This session was not used during the suspension."
    assert "has been used" in stranger.page(reset)
    stranger.client.post("/account/sign-in/", {"login": "olive", "password": PASSWORD})
    admin.patch(f"admin/people/{owner.user.pk}", {"suspended": False})
    assert len(stranger.get("projects")) == 1
    assert audited(admin)[:2] == ["ada restored olive", "ada suspended olive"]


@pytest.mark.database
def test_suspending_closes_sockets(admin, owner, project, socket_of):
    listener = socket_of(owner)
    assert listener.subscribe(f"project:{project.pk}")
    admin.patch(f"admin/people/{owner.user.pk}", {"suspended": True})
    with pytest.raises(Exception, match="4401"):
        listener.next("nothing")


def test_the_last_admin_stays_one(admin, owner):
    for change in {"suspended": True}, {"is_admin": False}:
        assert "needs an admin" in admin.patch(f"admin/people/{admin.user.pk}", change, status=409)["detail"]
    admin.post("me/delete", {"password": PASSWORD}, status=409)
    admin.patch(f"admin/people/{owner.user.pk}", {"is_admin": True})
    assert 'data-then="/projects/"' in admin.page(f"/admin/people/{admin.user.pk}/"), (
        "This page will be closed to them."
    )
    admin.patch(f"admin/people/{admin.user.pk}", {"is_admin": False})
    admin.get("admin/people", status=404)
    assert [each["is_admin"] for each in owner.get("admin/people")["items"]] == [False, True]


def test_a_new_admin_finds_the_samples(owner):
    Project.objects.create(name="Samples", is_sample=True)
    join(first_admin_link(), "ada", (first := Person()).client)
    first.patch(f"admin/people/{owner.user.pk}", {"is_admin": True})
    for person in first, owner:
        assert [(each["name"], each["role"]) for each in person.get("projects")] == [("Samples", "owner")]


def test_a_token_quota_stops_new_and_waiting_jobs_until_a_day_has_passed(admin, owner, editor, project):
    admin.put("admin/policy", {"sign_up": "invited", "daily_tokens": 1})
    tree = owner.post(f"curation/projects/{project.pk}/trees", {"prompt": "a b"})["id"]
    draw = f"curation/trees/{tree}/draws", {"node": owner.get(f"curation/trees/{tree}")["nodes"][0]["id"], "drafts": 8}
    jobs = [owner.post(*draw)["job"]["id"] for _ in range(2)]
    run_jobs()
    first, second = (owner.get(f"jobs/{job}") for job in jobs)
    assert (first["state"], second["state"]) == ("done", "failed")
    assert "your 1 tokens" in second["message"] == owner.post(*draw, status=429)["detail"]
    assert "of 1 tokens" in owner.page("/account/")
    editor.post(*draw)

    admin.put(f"admin/people/{owner.user.pk}/quotas", {"daily_tokens": 10**6})
    owner.post(*draw)
    admin.put(f"admin/people/{owner.user.pk}/quotas", {})
    owner.post(*draw, status=429)
    Reading.objects.update(at=timezone.now() - timedelta(hours=24, seconds=1))
    owner.post(*draw)


def test_a_quota_of_minutes_holds_for_jobs_that_write_no_tokens(admin, owner, project):
    admin.put(f"admin/people/{owner.user.pk}/quotas", {"daily_minutes": 2})
    count(owner, project), run_jobs()
    Reading.objects.filter(kind="work").update(amount=119)
    count(owner, project)
    Reading.objects.filter(kind="work").update(amount=120)
    assert "2 minutes of jobs" in count(owner, project, status=429)["detail"]


def test_anyone_can_sign_up_only_while_the_admin_allows_it(admin, stranger):
    assert join("/account/sign-up/", "eve").status_code == 404
    assert "/account/sign-up/" not in stranger.page("/")
    admin.put("admin/policy", {"sign_up": "open"})
    assert "/account/sign-up/" in stranger.page("/")
    assert join("/account/sign-up/", "bea").status_code == 302
    assert list(User.objects.exclude(is_admin=True).values_list("username", "kind")) == [("bea", "member")]


def test_the_admin_can_keep_inviting_new_people_to_themselves(admin, owner, outsider, project):
    admin.put("admin/policy", {"sign_up": "admin"})
    link = invite(owner.user, project, "editor")
    assert "Create account" not in Person().page(link) and "ask the admin for an invitation" in Person().page("/")
    assert "creates an account" not in owner.page(f"/projects/{project.pk}/settings/")
    assert join(link, "eve").status_code == 403
    assert Person("pat", kind="player").client.post(link).status_code == 403
    assert outsider.client.post(link).status_code == 302
    assert join(invite(admin.user), "bea").status_code == 302


@pytest.mark.parametrize("way", ["link", "open"])
def test_a_guest_who_joins_keeps_their_account_and_gets_a_name_and_password(way, admin):
    admin.put("admin/policy", {"sign_up": "open"})
    guest, link = Person("guest-1", kind="guest"), invite(admin.user) if way == "link" else "/account/sign-up/"
    assert guest.client.post(link).status_code == 200
    came = User.objects.get(pk=guest.user.pk).joined_at
    join(link, "bea", guest.client)
    assert guest.get("me") == {"id": guest.user.pk, "username": "bea", "is_admin": False}
    assert User.objects.values_list("kind", "was_guest").get(username="bea") == ("member", True)
    assert User.objects.get(username="bea").joined_at > came, "They count as new on the day that they joined."
