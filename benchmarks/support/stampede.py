"""A deadline at which the default model must finish many entries, and what others on the server feel meanwhile."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.figures import Figure
from benchmarks.support.install import Caller, fresh_install

DRAWS = 3
PATIENCE = 400


def wait_for(caller: Caller, path: str, ready: Callable[[Any], bool]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not ready(answer := caller.call("GET", path)):
        assert time.monotonic() < deadline, f"{path} never got there: {answer}"
        time.sleep(0.05)
    return answer


def competition_with(admin: Caller, name: str, teams: int) -> tuple[str, list[Caller]]:
    """The path of a new competition's round, in a project of its own, and one player for each team."""
    project = admin.call("POST", "projects", name=name)["id"]
    made = admin.call("POST", f"competitions/projects/{project}/competitions", length=200, hard_cap=200)
    link = admin.call("POST", f"competitions/{made['id']}/links")["url"]
    with ThreadPoolExecutor(4) as threads:
        clients = threads.map(lambda index: admin.server.join(link, f"{name}{index}"), range(teams))
    return f"competitions/rounds/{made['rounds'][0]['id']}", [Caller(admin.server, client) for client in clients]


def make_one_move(player: Caller, round_: str) -> None:
    """The model finishes only entries that were begun."""
    entry = f"competitions/entries/{player.call('GET', f'{round_}/overview')['entry']}"
    player.call("POST", f"{entry}/draw", move=1, drafts=2, length=1)
    wait_for(player, entry, lambda desk: not desk["draw"]["drawing"])
    player.call("POST", f"{entry}/decide", move=1, action="accept", drafts=[0])


def timed_draw(member: Caller, project: str, prompt: str) -> float:
    tree = f"curation/trees/{member.call('POST', f'curation/projects/{project}/trees', prompt=prompt)['id']}"
    root = member.call("GET", tree)["nodes"][0]["id"]
    start = time.monotonic()
    job = member.call("POST", f"{tree}/draws", node=root, max_tokens=4)["job"]["id"]
    ended = wait_for(member, f"jobs/{job}", lambda job: job["state"] not in ("queued", "running"))
    assert ended["state"] == "done", ended
    return time.monotonic() - start


def measure_stampede(teams: int) -> list[Figure]:
    with fresh_install() as admin:
        crowded, players = competition_with(admin, "crowd", teams)
        other, _ = competition_with(admin, "other", 1)
        project = admin.call("POST", "projects", name="Elsewhere")["id"]
        member = admin.invite(project, "member")
        admin.wait_for_jobs()
        admin.call("POST", f"{crowded}/advance", phase="registration")
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda player: make_one_move(player, crowded), players))

        closes_at = datetime.now(UTC) + timedelta(seconds=3)
        opens_at = closes_at + timedelta(seconds=1)
        admin.call("PATCH", crowded, closes_at=closes_at.isoformat())
        admin.call("PATCH", other, starts_at=opens_at.isoformat())
        with ThreadPoolExecutor(1) as threads:
            opened = threads.submit(time_of_opening, admin, other)
            wait_for(admin, f"{crowded}/overview", lambda round_: round_["phase"] != "writing")
            draws = [timed_draw(member, project, f"On day {day} of the voyage,") for day in range(DRAWS)]
        late = (opened.result() - opens_at).total_seconds()
        assert admin.call("GET", f"{crowded}/overview")["phase"] == "closing", "The model had already finished."
        admin.server.kill()  # Stopping it would wait for the finishing.
    meanwhile = f"while the model finishes {teams} entries"
    return [
        Figure("stampede_draw_s", max(draws), f"the slowest of a member's {DRAWS} draws, {meanwhile}", at_most=3),
        Figure("stampede_late_s", late, f"how late another competition opens, {meanwhile}", at_most=5),
    ]


def time_of_opening(admin: Caller, round_: str) -> datetime:
    wait_for(admin, f"{round_}/overview", lambda answer: answer["phase"] == "writing")
    return datetime.now(UTC)
