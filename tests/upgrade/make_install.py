"""Makes an archive like first_release.zip: a small install, its backup and exports, and what its API answered.

Run it from the root of a checkout of the release, with that checkout's Python:

    python -c "import runpy; runpy.run_path('PATH/TO/make_install.py', run_name='__main__')" PATH/TO/ARCHIVE.zip

first_release.zip was made at commit 0e6c732. Never make it again with later code: add an archive for each release.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support.server import TREADLE, Server
from tests.support.tiny_model import save_tiny_model

KEY = "a throwaway key that only the upgrade test uses, and no real install"
TOPICS = {"Cook": ["soup", "bread", "onions", "butter"], "Sailor": ["anchor", "mast", "harbour", "sails"]}
FRAMES = ["Look at the {}!", "Who has seen the {}?", "The {}, at last."]
TERMS = {"prompt": "It was a dark night", "length": 30, "hard_cap": 40, "budget": 200, "players_judge": True}


def post(api, path, **body):
    response = api.post(path, json=body)
    assert response.is_success, (path, response.text)
    return response.json()


def settle(folder):
    """Wait until no job is due."""
    due = "SELECT count(*) FROM jobs_job WHERE state IN ('queued', 'running') AND due_at < datetime('now', '+1 minute')"
    while sql(folder, due) != [(0,)]:
        time.sleep(0.2)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "data/treadle.sqlite3", timeout=30, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def add_tree(folder, ada, project):
    tree = post(ada, f"curation/projects/{project}/trees", prompt="Once upon a time ✓", title="Tale")["id"]
    path = f"curation/trees/{tree}"
    post(ada, f"{path}/draws", node=ada.get(path).json()["nodes"][0]["id"], drafts=4, max_tokens=12)
    settle(folder)
    node = post(ada, f"{path}/typed", node=ada.get(path).json()["nodes"][1]["id"], text=" and so on")["node"]
    post(ada, f"{path}/nodes/{node}/comments", text="A comment")
    post(ada, f"{path}/marks", nodes=[node], bookmarked=True)
    settle(folder)
    piece = post(ada, f"{path}/pieces", node=node, title="A piece", byline="Ada")["id"]
    return {"tree": path, "node": node, "label": f"{path}/nodes/{node}/label", "piece": f"curation/pieces/{piece}/"}


def move(folder, player, entry, action, /, **body):
    post(player, f"{entry}/{action}", move=player.get(entry).json()["move"], **body)
    settle(folder)


def add_competition(folder, ada, players, project, finished):
    """A finished round with a vote, or one in mid-writing where a draw waits for its decision."""
    made = post(ada, f"competitions/projects/{project}/competitions", title="Cup", **TERMS)
    round_ = f"competitions/rounds/{made['rounds'][0]['id']}"
    secret = post(ada, f"competitions/{made['id']}/links")["url"].split("/")[-2]
    for name, player in players.items():
        post(player, f"competitions/links/{secret}", team=name.title())
    post(ada, f"{round_}/advance", phase="registration")
    settle(folder)
    entries = {}
    for name, player in players.items():
        entries[name] = entry = f"competitions/entries/{player.get(f'{round_}/overview').json()['entry']}"
        move(folder, player, entry, "draw", drafts=4, length=5)
        move(folder, player, entry, "decide", action="accept", drafts=[0])
        move(folder, player, entry, "write", text=f" {name}")
        move(folder, player, entry, "draw", drafts=2, length=5)
    if not finished:
        return {"open_round": round_, "entries": entries}
    post(ada, f"{round_}/advance", phase="writing")
    settle(folder)
    for player in players.values():
        while (ballot := post(player, f"{round_}/ballots"))["id"]:
            post(player, f"{round_}/ballots/{ballot['id']}", verdict="left")
    post(ada, f"{round_}/advance", phase="judging")
    settle(folder)
    return {"finished_round": round_}


def add_tournament(ada, project):
    path = f"arena/projects/{project}"
    agents = [
        post(ada, f"{path}/agents", name=name, source="model:tiny", temperature=heat, max_tokens=6)["id"]
        for name, heat in (("Cool", 0.8), ("Warm", 1.0))
    ]
    plan = {"max_trials": 40, "concurrency": 1, "play_all": True}
    tournament = f"arena/tournaments/{post(ada, f'{path}/tournaments', agents=agents, plan=plan)['id']}"
    while sum(pair["standing"]["trials"] for pair in ada.get(tournament).json()["pairs"]) < 4:
        time.sleep(0.02)
    post(ada, f"{tournament}/pause")
    game = post(ada, f"{path}/games", mode="twins", imitator=agents[0])["id"]
    return {"tournament": tournament, "agents": f"{path}/agents", "game": f"arena/games/{game}"}


def add_words(folder, ada, project):
    path = f"coiner/projects/{project}"
    search = post(ada, f"{path}/searches", meaning="the smell of rain", controls={"count": 3})["id"]
    settle(folder)
    words = [word["id"] for word in ada.get(f"coiner/searches/{search}").json()["words"]][:2]
    for word in words:
        ada.put(f"coiner/words/{word}/kept", json={"kept": True}).raise_for_status()
    ada.put(f"coiner/words/{words[0]}/vote", json={"value": 1}).raise_for_status()
    evolution = post(ada, f"{path}/evolutions", words=words, agents=20, rounds=20, seed=1)["id"]
    return {
        "search": f"coiner/searches/{search}",
        "lexicon": f"{path}/lexicon",
        "evolution": f"coiner/evolutions/{evolution}",
    }


def add_classifier(folder, ada, project):
    rows = [f'"{frame.format(word)}",{label}' for label, words in TOPICS.items() for word in words for frame in FRAMES]
    file = ("crew.csv", "\n".join(["text,label", *rows]))
    made = ada.post(f"quotes/projects/{project}/classifiers", files={"file": file}).raise_for_status()
    settle(folder)
    return {"classifier": f"quotes/classifiers/{made.json()['id']}"}


def add_study(folder, ada, project):
    task = {"category": "Tales", "brief": "Go on.", "prompt": "It was a dark night"}
    design = {"title": "Blind", "models": ["tiny"], "tasks": [task], "length": 8, "judged_by": "curator", "seed": "s"}
    study = f"studies/{post(ada, f'studies/projects/{project}/studies', **design)['id']}"
    settle(folder)
    post(ada, f"{study}/seats")
    work = post(ada, f"{study}/work")
    entry = f"competitions/entries/{work['entry']}"
    move(folder, ada, entry, "draw", drafts=4, length=4)
    move(folder, ada, entry, "decide", action="accept", drafts=[0])
    if not ada.get(entry).json()["ended"]:
        move(folder, ada, entry, "finish")
    post(ada, f"studies/attempts/{work['attempt']}/end", ending="met")
    return {"study": study}


def add_plugin(folder):
    """Writes the starter plugin, and the two files with which pip would make it an installed package."""
    subprocess.run(
        [*TREADLE, "newplugin", "starter", "--folder", folder / "plugin"], check=True, env=Server(folder).env
    )
    (record := folder / "plugin/treadle_starter-0.1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: treadle_starter\nVersion: 0.1.0\n")
    (record / "entry_points.txt").write_text("[treadle.plugins]\nstarter = treadle_starter.plugin:plugin\n")


def fill(folder, server):
    ada = server.join(server.admin_link(), "ada")
    players = {name: server.join(post(ada, "admin/invitations")["url"], name) for name in ("ann", "bob", "cat")}
    model = post(ada, "models", source=str(folder / "tiny"), name="tiny")["id"]
    post(ada, f"models/{model}/default")
    settle(folder)
    # A relative path, so that the install opens in any folder.
    sql(folder, f"UPDATE inference_cataloguemodel SET source = 'tiny' WHERE id = {model}")
    sql(folder, f"UPDATE accounts_auditentry SET text = replace(text, '{folder}/', '')")
    project = post(ada, "projects", name="Kept ✓")["id"]
    post(ada, f"projects/{project}/members", username="ann", role="editor")
    post(ada, f"starter/projects/{project}/passages", text="warp and weft")
    paths = {"project": project, **add_tree(folder, ada, project)}
    paths |= add_competition(folder, ada, players, project, finished=True)
    paths |= add_competition(folder, ada, players, project, finished=False)
    paths |= add_tournament(ada, project) | add_study(folder, ada, project)
    paths |= add_classifier(folder, ada, project) | add_words(folder, ada, project)
    settle(folder)
    return paths, {"ada": ada, **players}


def record(folder, paths, people):
    ada = people["ada"]
    asked = {name: paths[name] for name in ("tree", "label", "tournament", "agents", "game", "search", "lexicon")}
    asked |= {
        "evolution": paths["evolution"],
        "members": f"projects/{paths['project']}/members",
        "standings": f"{paths['finished_round']}/standings",
        "ledger": f"{paths['finished_round']}/ledger",
        "open_round": f"{paths['open_round']}/overview",
        "trials": f"{paths['tournament']}/trials",
        "study": f"{paths['study']}/export?to=json",
        "quotes": f"{paths['classifier']}/quotes",
        "tree_export": f"{paths['tree']}/export?to=treadle&node={paths['node']}",
        "personal": "me/export",
    }
    answers = {name: {"who": "ada", "path": path} for name, path in asked.items()}
    answers["entry"] = {"who": "ann", "path": paths["entries"]["ann"]}
    for answer in answers.values():
        answer["json"] = people[answer["who"]].get(answer["path"]).raise_for_status().json()
    texts = ["Pass the stew.", "A ship on the horizon", "Invoices are payable within thirty days"]
    classified = {"texts": texts, "json": post(ada, f"{paths['classifier']}/classify", texts=texts)}
    tokens = {name: api.headers["Authorization"].split()[1] for name, api in people.items()}
    recorded = {"paths": paths, "tokens": tokens, "answers": answers, "classified": classified}
    (folder / "recorded.json").write_text(json.dumps(recorded, indent=1))


def main(archive):
    folder = Path(tempfile.mkdtemp())
    save_tiny_model(folder / "tiny", max_position_embeddings=2048)
    add_plugin(folder)
    if cache := os.environ.get("TEST_CACHE_DIR"):  # Spares embedding the coiner's dictionary again.
        (folder / "data/cache").symlink_to(cache)
    (folder / "example.py").write_text(re.findall(r"```python\n(.*?)```", Path("docs/api.md").read_text(), re.S)[0])
    with Server(folder, {"TREADLE_SECRET_KEY": KEY, "PYTHONPATH": str(folder / "plugin")}) as server:
        record(folder, *fill(folder, server))
    subprocess.run([*TREADLE, "backup", folder / "backup.zip"], check=True, env=server.env)
    sql(folder, "VACUUM")
    kept = ["data/treadle.sqlite3", "backup.zip", "recorded.json", "example.py", "tiny/*", "plugin/**/*"]
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_LZMA) as output:
        for path in (path for pattern in kept for path in sorted(folder.glob(pattern))):
            if path.is_file() and "__pycache__" not in path.parts:
                output.write(path, path.relative_to(folder))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(sys.argv[1])
