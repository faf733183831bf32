from tests.arena.scripts import Script
from tests.support.people import run_jobs

ANN = {"name": "Ann", "source": "plugin:test.Ann"}
LOOP = {"rounds": 2, "trials": 12}


def latest(arena):
    return {agent["latest"]["label"]: agent["latest"] for agent in arena.person.get(f"{arena.path}/agents")}


def test_a_stale_form_overwrites_neither_prompts_nor_an_agent(arena, owner, editor):
    path = f"{arena.path}/prompts"
    opened = owner.get(path)["revision"]
    editor.put(path, {"imitator": "Theirs", "revision": opened})
    owner.put(path, {"verdict": "Mine", "revision": opened}, status=409)
    assert owner.get(path)["prompts"]["imitator"] == "Theirs"

    path = f"arena/agents/{arena.enrol(Script('Ann'))[0]}"
    opened = latest(arena)["Ann"]["revision"]
    spec = editor.patch(path, ANN | {"persona": "Theirs", "revision": opened})["latest"]["spec"]
    owner.patch(path, ANN | {"persona": "", "revision": opened}, status=409)
    assert owner.patch(path, spec | {"instructions": "Sent back whole"})["latest"]["spec"]["persona"] == "Theirs"


def test_a_loop_goes_on_with_a_copy_if_its_imitator_is_edited(arena, editor):
    entrants = arena.enrol(Script("Ann"), Script("Bob"))
    path = arena.start(entrants, loop=LOOP)
    editor.patch(f"arena/agents/{entrants[0]}", ANN | {"persona": "Edited"})
    run_jobs()
    edited, copy = (latest(arena)[label]["spec"] for label in ("Ann v2", "Ann (2)"))
    assert (edited["persona"], edited["examples"]) == ("Edited", [])
    assert (copy["persona"], copy["examples"]) == ("", [["Who are you?", "I am Bob"]])
    assert "Ann (2)>=Bob" in arena.results(path)["claims"]


def test_an_agent_can_shed_a_loops_examples(arena, owner):
    entrants = arena.enrol(Script("Ann"), Script("Bob"))
    arena.play(entrants, loop=LOOP)
    assert "Remove the examples" in owner.page(f"/arena/agents/{entrants[0]}/")
    assert owner.delete(f"arena/agents/{entrants[0]}/examples")["latest"]["spec"]["examples"] == []
