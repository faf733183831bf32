import io
import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.test import Client

from tests.competitions.contest import Contest
from tests.support.people import PASSWORD, Person, run_jobs
from tests.support.world import SECRET
from treadle.accounts.invitations import invite
from treadle.accounts.models import ApiToken, User
from treadle.plugins.discovery import installed
from treadle.projects import actions
from treadle.projects.models import Project
from treadle_example.models import Word

pytestmark = pytest.mark.database

HIDDEN_FIELDS = {"password", "digest", "seed", "arm", "talks", "sealed_key", "arguments"}


def leave(person):
    person.post("me/delete", {"password": PASSWORD})
    return User.objects.get(pk=person.user.pk).username


def fill(project, person):
    for name in installed():
        import_module(f"tests.{name}.world").populate(project, person)


def stored():
    """The whole database, as text."""
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def test_an_export_holds_ones_own_work_and_no_secret(owner, editor, project):
    fill(project, owner)
    Word.objects.create(project=project, created_by=editor.user, text="Edith’s")
    ApiToken(user=owner.user, name="notebook").issue()
    export = owner.get("me/export")
    assert (export["format"], export["version"]) == ("treadle-personal-data", 1)
    assert export["tables"]["accounts.apitoken by user"][0]["name"] == "notebook"
    assert not HIDDEN_FIELDS & {name for rows in export["tables"].values() for name in rows[0]}
    assert "Edith" not in json.dumps(export)
    theirs = json.dumps(editor.get("me/export"), ensure_ascii=False)
    assert "Edith’s" in theirs and SECRET not in theirs


def test_deleting_takes_the_password_and_ends_every_way_in(owner, stranger):
    bearer, link = {"Authorization": f"Bearer {ApiToken(user=owner.user).issue()}"}, invite(owner.user)
    owner.post("me/delete", {"password": "wrong"}, status=403)
    leave(owner)
    owner.get("me", status=401), stranger.get("me", status=401, **bearer), stranger.page(link, status=404)
    assert "not correct" in Client().post("/account/sign-in/", {"login": "olive", "password": PASSWORD}).text
    assert Person("olive").get("projects") == []


def test_the_admin_cannot_bring_a_deleted_account_back(owner, admin):
    leave(owner)
    admin.patch(f"admin/people/{owner.user.pk}", {"suspended": False}, status=404)
    assert admin.client.post(f"/admin/people/{owner.user.pk}/reset/").status_code == 404


def test_nothing_is_left_of_someone_who_worked_alone(owner, project):
    fill(project, owner)
    leave(owner)
    assert not Project.objects.exists()
    assert SECRET not in stored() and "olive" not in stored()


def test_a_shared_tree_keeps_its_text_and_its_bits_and_finds_a_new_owner(owner, viewer, editor, project):
    actions.set_role(project, editor.user, owner.user.pk, "owner")
    tree = f"curation/trees/{owner.post(f'curation/projects/{project.pk}/trees', {'prompt': 'a b'})['id']}"
    owner.post(f"{tree}/draws", {"node": owner.get(tree)["nodes"][0]["id"], "drafts": 4})
    run_jobs()
    nodes = editor.get(tree)["nodes"]
    label = editor.get(path := f"{tree}/nodes/{nodes[-1]['id']}/label")
    owner.post(f"{tree}/nodes/{nodes[-1]['id']}/comments", {"text": "A good one"})
    nodes = editor.get(tree)["nodes"]
    name = leave(owner)
    assert editor.get(tree)["nodes"] == json.loads(json.dumps(nodes).replace("olive", name))
    assert editor.get(path) == json.loads(json.dumps(label).replace("olive", name))
    assert dict(project.memberships.values_list("user__username", "role")) == {"victor": "viewer", "edith": "owner"}
    assert "olive" not in stored()


def test_a_finished_competition_still_verifies_without_its_player_judge_and_organiser(
    owner, project, tmp_path, tiny_weights
):
    contest = Contest(owner, project)
    annabel = Person("annabel", kind="player")
    annabel.post(f"competitions/links/{contest.link().split('/')[-2]}", {})
    bob, judith = contest.admit("bob"), contest.admit("judith", "judge")
    contest.end("registration")
    desk = contest.desk(annabel)
    desk.draw(), desk.accept(0), desk.write(" her own words")
    contest.desk(bob).write("x")
    contest.end("writing")
    assert contest.judge(judith, lambda *texts: {"verdict": "left"})
    contest.end("judging")
    assert "her own words" in str(annabel.get("me/export"))
    assert "her own words" not in str(bob.get("me/export")) + str(judith.get("me/export"))
    ledger, rows = bob.get(f"{contest.round}/ledger"), contest.rows(bob)

    name = leave(annabel)
    leave(judith), leave(owner)
    assert bob.get(f"{contest.round}/ledger") == ledger
    assert contest.rows(bob) == json.loads(json.dumps(rows).replace("annabel", name))
    assert [name for name in ("annabel", "judith", "olive") if name in stored()] == []
    (path := tmp_path / "ledger.json").write_text(json.dumps(ledger))
    head, said = contest.state(bob)["head"], io.StringIO()
    call_command("verify", path, "--model", tiny_weights.source, "--head", head, stdout=said)
    assert "Entries: 2." in said.getvalue()
