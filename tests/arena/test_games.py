import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.arena.scripts import Script
from tests.support.people import run_jobs
from treadle.analytics.models import Reading
from treadle.registration.hand_over import hand_over
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Job
from treadle_arena.games import lobby
from treadle_arena.host import restores
from treadle_arena.models import Game


@pytest.fixture
def bot(arena):
    return arena.enrol(Script("Bot"))[0]


def rig(monkeypatch, arm):
    monkeypatch.setattr(lobby, "flip", lambda seed: arm)


def begin(arena, twin, bot, **more):
    path = arena.open_game(mode="twins", seat="judge", imitator=bot, **more)
    assert arena.open_game(twin, mode="twins", seat="twin", imitator=bot) == path
    run_jobs()
    return path


def test_a_game_waits_for_another_person_and_for_its_model(arena, owner, editor, viewer, bot):
    path = arena.open_game(mode="twins", seat="judge", imitator=bot)
    assert "another person" in owner.post(f"{path}/join", status=409)["detail"]
    assert arena.open_game(mode="twins", seat="twin", imitator=bot) != path
    viewer.post(f"{path}/join", status=403)
    assert editor.post(f"{path}/join")["state"] == "waiting"
    owner.post(f"{path}/messages", {"text": "Hello?"}, status=409)
    run_jobs()
    assert (owner.get(path)["may_say"], editor.get(path)["may_say"]) == (True, False)


def test_nobody_is_matched_with_someone_who_has_gone(arena, editor, bot):
    path = arena.open_game(mode="twins", seat="judge", imitator=bot)
    Game.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert arena.open_game(editor, mode="twins", seat="twin", imitator=bot) != path
    editor.post(f"{path}/join", status=409)


@pytest.mark.parametrize("story", ["twin first", "model first", "twin leaves", "model fails"])
def test_nothing_that_the_judge_receives_depends_on_the_arm_but_the_words(
    story, arena, owner, editor, viewer, project, bot, events, monkeypatch
):
    def fail(call):
        raise Refused("No.")

    if story == "model fails":
        arena.offered[0].meddle = fail
    received = {}
    for arm, words in ("self", "Just me"), ("imitator", "I am Bot"):
        rig(monkeypatch, arm)
        Game.objects.all().delete()
        Job.objects.all().delete()
        events.clear()
        path, seen = begin(arena, editor, bot), []
        steps = [
            lambda path=path: editor.post(
                f"{path}/{'leave' if story == 'twin leaves' else 'messages'}", {"text": "Just me"}
            ),
            run_jobs,
        ]
        seen.append(owner.post(f"{path}/messages", {"text": "Who are you?"}))
        for step in steps if story.startswith("twin") else steps[::-1]:
            if (view := owner.get(path))["state"] == "over":
                break
            assert view["lines"] == [{"kind": "question", "text": "Who are you?"}], "Both arms must answer first."
            step()
            view = owner.get(path)
            view["reveal"] = view["reveal"] and view["reveal"]["error"]
            seen += [
                view,
                [{**event, "number": 0} for event in events if event["topic"].startswith(("game", "project"))],
            ]
            if view["state"] != "over":
                pages = [f"/{path}/", f"/arena/{project.pk}/play/", f"/api/v1/{arena.path}/claims"]
                seen += [viewer.get(path), *map(owner.page, pages)]
                seen += [person.get(f"{arena.path}/record") for person in (owner, editor)]
        text = json.dumps(seen)
        assert (words in text) == story.endswith("first")
        incidental = r"[0-9a-f-]{36}|\d{4}-\d\d-\d\d[T ][\d:.]+|[A-Za-z0-9]{64}|nonce=.{26}"
        received[arm] = re.sub(incidental, "", text.replace(words, "WORDS"))
    assert received["self"] == received["imitator"]


def test_nobody_can_watch_the_job_in_which_the_model_answers(arena, owner, editor, bot):
    owner.post(f"{begin(arena, editor, bot)}/messages", {"text": "Who are you?"})
    job = Job.objects.get(kind="arena.move")
    owner.get(f"jobs/{job.pk}", status=404)
    editor.get(f"jobs/{job.pk}", status=404)


def test_a_whole_game_ends_in_a_reveal_and_a_record(arena, owner, editor, viewer, bot, monkeypatch):
    rig(monkeypatch, "imitator")
    path = begin(arena, editor, bot, turns=1)
    owner.post(f"{path}/guess", {"arm": "self"}, status=409)
    owner.post(f"{path}/messages", {"text": "x" * 501}, status=400)
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    editor.post(f"{path}/messages", {"text": "Edith"})
    run_jobs()
    assert [line["text"] for line in editor.get(path)["lines"]] == ["Who are you?", "Edith"]
    assert viewer.get(path)["lines"] == []
    owner.post(f"{path}/messages", {"text": "One more?"}, status=409)
    editor.post(f"{path}/guess", {"arm": "self"}, status=409)
    reveal = owner.post(f"{path}/guess", {"arm": "imitator"})["reveal"]
    assert (reveal["arm"], reveal["talks"]["self"][1]["text"]) == ("imitator", "Edith")
    assert owner.get(f"{arena.path}/record")["judge"] == {
        "games": 1,
        "won": 1,
        "failed": 0,
        "streak": 1,
        "best_streak": 1,
    }
    [claim] = viewer.get(f"{arena.path}/claims")
    assert (claim["imitator"], claim["target"], claim["standing"]["correct"]) == ("Bot", "people", 1)


def test_running_out_of_time_is_a_failed_trial_of_its_arm(arena, owner, editor, bot, monkeypatch):
    rig(monkeypatch, "self")
    path = begin(arena, editor, bot)
    Job.objects.update(due_at=timezone.now())
    run_jobs()
    assert owner.get(path)["state"] == "playing", "An earlier move's timer must not end the game."
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    Game.objects.update(deadline=timezone.now())
    editor.post(f"{path}/messages", {"text": "Too late"}, status=409)
    Job.objects.update(due_at=timezone.now())
    run_jobs()
    assert owner.get(path)["reveal"]["error"] == "Time ran out."
    assert owner.get(f"{arena.path}/claims")[0]["standing"]["arms"]["self"]["failures"] == {"timeout": 1}


def test_alone_one_can_imitate_a_model_and_the_coin_stays_fair(arena, owner, bot):
    for words in ["I am Olive", "I am Bot", "I am Bot", "I am Olive", "I am Olive", "I am Bot"]:
        path = arena.open_game(mode="imitate", target=bot)
        for turn in 1, 2:
            run_jobs()
            assert [line["kind"] for line in owner.get(path)["lines"]] == (["question", "reply"] * turn)[:-1]
            owner.post(f"{path}/messages", {"text": words})
        run_jobs()
    assert owner.get(f"{arena.path}/record")["imitator"] == {
        "games": 6,
        "won": 3,
        "failed": 0,
        "streak": 1,
        "best_streak": 2,
    }
    owner.post(f"{(path := arena.open_game(mode='imitate', target=bot))}/leave")
    assert owner.get(path)["reveal"]["record"]["streak"] == 1, "It never began."
    arms = owner.get(f"{arena.path}/claims")[0]["standing"]["arms"]
    assert arms["imitator"]["trials"] == 6 and arms["self"]["accepted"] == arms["self"]["trials"] > 0


@pytest.mark.parametrize(("arm", "heard"), [("self", "I am Real"), ("imitator", "I am Bot")])
def test_alone_one_can_judge_between_two_models_and_both_are_called(arena, owner, bot, monkeypatch, arm, heard):
    rig(monkeypatch, arm)
    path = arena.open_game(mode="referee", imitator=bot, target=arena.enrol(Script("Real"))[0])
    run_jobs()
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    run_jobs()
    assert owner.get(path)["lines"][1] == {"kind": "reply", "text": heard}
    assert [len(script.calls) for script in arena.offered] == [1, 1]


def test_an_export_in_mid_game_has_ones_own_words_and_not_the_arm(arena, owner, editor, bot, monkeypatch):
    rig(monkeypatch, "imitator")
    path = begin(arena, editor, bot)
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    editor.post(f"{path}/messages", {"text": "Just me"})
    run_jobs()
    for person, words in (owner, "Who are you?"), (editor, "Just me"):
        tables = person.get("me/export")["tables"]
        assert [row["text"] for row in tables["treadle_arena.remark by author"]] == [words]
        games = json.dumps([rows for name, rows in tables.items() if name.startswith("treadle_arena.game")])
        assert "twins" in games and "imitator" not in games and "I am Bot" not in games


@pytest.mark.parametrize("first", ["judge", "twin"])
def test_a_judge_and_a_twin_meet_whatever_each_chose_and_the_judges_choice_applies(arena, owner, editor, bot, first):
    choices = {"judge": (owner, arena.enrol(Script("Other"))[0], 1), "twin": (editor, bot, 3)}
    seats = sorted(choices, key=lambda seat: seat != first)
    [path] = {
        arena.open_game(person, mode="twins", seat=seat, imitator=imitator, turns=turns)
        for seat in seats
        for person, imitator, turns in [choices[seat]]
    }
    run_jobs()
    view = owner.get(path)
    assert (view["state"], view["imitator"], view["turns"], view["may_say"]) == ("playing", "Other", 1, True)


def test_two_who_wait_for_the_same_seat_hear_of_each_other(arena, owner, editor, bot):
    mine, theirs = (arena.open_game(person, mode="twins", imitator=bot) for person in (owner, editor))
    assert owner.get(mine)["other_seats"] == [{"url": f"/{theirs}/", "opened_by": "edith", "seat": "twin"}]


def test_the_limit_on_open_games_says_where_they_are(arena, owner, project, bot):
    paths = [arena.open_game(mode="twins", imitator=bot) for _ in range(3)]
    refusal = owner.post(f"{arena.path}/games", {"mode": "twins", "imitator": bot}, status=429)
    assert f"3 in “{project.name}”" in refusal["detail"]
    assert all(path in owner.page(f"/arena/{project.pk}/play/") for path in paths)


def test_a_games_tokens_count_against_its_player_but_only_once_it_is_over(arena, owner, bot):
    path = arena.open_game(mode="referee", imitator=arena.add("Tiny", "model:tiny"), target=bot)
    run_jobs()
    owner.post(f"{path}/messages", {"text": "Who are you?"})
    run_jobs()
    booked = Reading.objects.filter(kind=Reading.Kind.TOKENS)
    assert not booked.exists(), "The count would tell the judge which reply they were shown."
    owner.post(f"{path}/guess", {"arm": "self"})
    [reading] = booked
    assert (reading.user_id, reading.model, reading.tokens > 0) == (owner.user.pk, "tiny", True)
    assert not Reading.objects.filter(tool="arena.move", user=None).exists()


def test_a_guest_who_signs_in_keeps_their_seat_unless_the_account_has_the_other(arena, owner, editor, bot):
    kept = arena.open_game(editor, mode="imitate", target=bot)
    shared = begin(arena, editor, bot)
    hand_over(editor.user, owner.user)
    assert [(view["seat"], view["state"]) for view in map(owner.get, (kept, shared))] == [
        ("imitator", "playing"),
        ("judge", "over"),
    ]


def test_a_person_sees_samples_first_and_then_what_each_word_did(arena, owner):
    path = arena.open_game(mode="imitate", turns=1)
    run_jobs()
    view = owner.get(path)
    asked = {sample["question"] for sample in view["samples"]}
    assert (view["target"], len(asked), view["lines"][0]["text"] in asked) == ("tiny", 3, False)
    owner.post(f"{path}/messages", {"text": "I like the salt"})
    run_jobs()
    reveal = owner.get(path)["reveal"]
    [words], verdict = reveal["surprise"]["replies"], reveal["talks"]["imitator"][-1]
    assert [word["text"].strip() for word in words] == ["I", "like", "the", "salt"]
    assert sum(word["excess"] for word in words) == pytest.approx(verdict["surprise"][0], abs=0.05)
    assert (abs(reveal["surprise"]["position"]) < 1 / 3) == (reveal["guess"] == "self")
    assert owner.post(f"{arena.path}/games", reveal["rematch"])["target"] == "tiny"


def test_a_restore_ends_the_games_that_were_open(arena, owner, editor, bot):
    path = begin(arena, editor, bot)
    restores.restored.item(timezone.now())
    assert "restored from a backup" in owner.get(path)["reveal"]["error"]
