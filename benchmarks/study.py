"""The example study on a new server: a bot compares three models. Also how often intervals cover a planted law."""

import sys
import time
from argparse import ArgumentParser, Namespace

from benchmarks.figures import Figure
from benchmarks.support import planted
from benchmarks.support.install import fresh_install


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--only", choices=["study", "coverage"])
    parser.add_argument("--simulations", type=int, default=100, help="synthetic studies of each kind")


def run_study() -> list[Figure]:
    with fresh_install() as admin:
        project = admin.call("POST", "projects", name="Study")["id"]
        start = time.perf_counter()
        made = admin.call("POST", f"studies/projects/{project}/studies", bots=[{}], seed="benchmark")
        job = admin.call("GET", f"studies/{made['id']}/overview")["job"]
        while (state := admin.call("GET", f"jobs/{job}"))["state"] in ("queued", "running"):
            time.sleep(0.5)
        assert state["state"] == "done", state
        [series] = admin.call("GET", f"studies/{made['id']}/export?to=json")["results"]["series"]
        seconds = time.perf_counter() - start
    for point in series["points"]:
        efforts = [f"n={each['drafts']}: {each['met']} met, {each['score']['value']:.2f}" for each in point["efforts"]]
        print(point["model"], point["parameters"], point["need"], *efforts, sep="\n  ", file=sys.stderr)
    print(series["law"]["caveat"], file=sys.stderr)
    pieces = sum(point["attempts"] for point in series["points"])
    return [Figure("study_s", seconds, f"{pieces} pieces, from the request to the export, with loading", at_most=300)]


def simulate(studies: int) -> list[Figure]:
    return [
        Figure(f"{curator.__name__}_{name}_coverage", rate, f"of 95% intervals, in {studies} synthetic studies")
        for curator in (planted.people, planted.bot)
        for name, rate in planted.coverage(curator, 0.1, studies).items()
    ]


def measure(options: Namespace) -> list[Figure]:
    figures = run_study() if options.only != "coverage" else []
    return figures + (simulate(options.simulations) if options.only != "study" else [])
