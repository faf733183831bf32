"""The arena's test in simulation, and the ready-made tournament beside a plain serial loop."""

import json
import math
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.figures import Figure
from benchmarks.support.install import fresh_install
from treadle.sdk.language import Message, named
from treadle_arena.science.batches import BATCH
from treadle_arena.science.evidence import log_evidence_against, log_evidence_for
from treadle_arena.science.local import plain_transcript
from treadle_arena.science.plans import Plan
from treadle_arena.science.prompts import Prompts
from treadle_arena.science.standing import Result, assess, decision_of
from treadle_arena.science.transcript import ARMS

P0, ALPHA, HORIZON, RUNS = 0.6, 0.05, 500, 20_000


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--only", choices=["simulation", "tournament"])
    parser.add_argument("--serial-trials", type=int, default=24, help="how many trials the serial loop repeats")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop watching the tournament after this long")


def simulate(rate: float) -> tuple[float, float]:
    """The share of runs that end refuted and their mean length, looking after every trial."""
    verdicts = np.zeros((HORIZON, HORIZON + 1), np.int8)
    for n in range(1, HORIZON + 1):
        for sign, evidence in (1, log_evidence_against), (-1, log_evidence_for):
            verdicts[n - 1, [k for k in range(n + 1) if evidence(k, n, P0) >= -math.log(ALPHA)]] = sign
    right = (np.random.default_rng(0).random((RUNS, HORIZON)) < rate).cumsum(axis=1)
    seen = verdicts[np.arange(HORIZON), right]
    ends = np.where(seen.any(axis=1), (seen != 0).argmax(axis=1), HORIZON - 1)
    return float(np.mean(seen[np.arange(RUNS), ends] == 1)), float(ends.mean() + 1)


def false_vacuous(pairs: int, runs: int) -> float:
    """The share of indistinguishable pairs that end vacuous, in a tournament of `pairs` with the form's defaults."""
    plan, rng, vacuous = Plan(), np.random.default_rng(0), 0
    rule = plan.epsilon, plan.alpha / pairs
    for _ in range(runs):
        trials = [Result(ARMS[coin], "self") for coin in rng.integers(0, 2, plan.max_trials)]  # It accepts everyone.
        waves = (trials[:end] for end in range(BATCH, len(trials), BATCH))
        played = next((wave for wave in waves if decision_of(wave, *rule) != "undecided"), trials)
        vacuous += assess(played, *rule, control="refuted").verdict == "vacuous"
    return vacuous / runs


@dataclass
class Watched:
    first: float
    last: float
    records: list[dict[str, Any]]
    summary: str
    """Empty if it had not finished."""


def watch_ready_made(seconds: float) -> Watched:
    """From the click on a new server, so loading the models counts."""
    with fresh_install() as admin:
        project = admin.call("POST", "projects", name="Benchmark")["id"]
        start, first = time.perf_counter(), math.inf
        path = "arena/tournaments/" + admin.call("POST", f"arena/projects/{project}/tournaments/ready-made")["id"]
        while True:
            time.sleep(0.6)
            results, now = admin.call("GET", path), time.perf_counter() - start
            real = {agent["id"] for agent in results["agents"] if not agent["control"]}
            if any(p["imitator"] in real and p["standing"]["verdict"] != "undecided" for p in results["pairs"]):
                first = min(first, now)
            if results["state"] != "running" or now > seconds:
                assert results["state"] != "paused", results["message"]
                records = [json.loads(line) for line in admin.client.get(f"{path}/export").text.splitlines()]
                return Watched(first, now, records, results["message"])


class Plain:
    """A model as a research script uses it: transformers in float32, one call at a time."""

    def __init__(self, name: str) -> None:
        folder = named(name).fetch()
        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        self.model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def context(self, text: str) -> list[int]:
        if self.tokenizer.chat_template:
            turn = [{"role": "user", "content": text}]
            return self.ids(self.tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True))
        return self.ids(plain_transcript((Message("user", text),)))

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text))

    def reply(self, text: str, tokens: int) -> None:
        ids = torch.tensor([self.context(text)])
        options = {"min_new_tokens": tokens, "max_new_tokens": tokens, "pad_token_id": self.tokenizer.eos_token_id}
        self.model.generate(ids, attention_mask=torch.ones_like(ids), do_sample=True, top_k=0, **options)

    def z(self, question: str, reply: str) -> float:
        context, tokens = self.context(question), self.ids(reply)
        nats = (
            -self.model(torch.tensor([context + tokens]), logits_to_keep=len(tokens) + 1).logits[0, :-1].log_softmax(-1)
        )
        chances = (-nats).exp()
        mean = (chances * nats).sum(-1)
        variance = (chances * nats**2).sum(-1) - mean**2
        return float((nats[range(len(tokens)), tokens] - mean).sum() / variance.sum().sqrt())


@torch.inference_mode()
def serial_seconds(agents: dict[str, Any], trials: Sequence[dict[str, Any]]) -> float:
    """For one trial, with the models loaded and warm. Each reply is as long as it was in the tournament."""
    models = {int(key): Plain(spec["name"]) for key, spec in agents.items() if spec["source"] != "control"}
    for model in models.values():
        model.reply("Hello", 2)
    start = time.perf_counter()
    for trial in trials:
        question, reply = (line["text"] for line in trial["lines"][:2])
        prompt = Prompts().imitator.replace("{target}", agents[str(trial["target"])]["name"])
        key, text = ("target", question) if trial["arm"] == "self" else ("imitator", f"{prompt}\n\n{question}")
        if witness := models.get(trial[key]):
            witness.reply(text, len(witness.ids(reply)))
        models[trial["judge"]].z(question, reply)
    return (time.perf_counter() - start) / len(trials)


def measure(options: Namespace) -> list[Figure]:
    figures = simulations() if options.only != "tournament" else []
    return figures + (tournament(options) if options.only != "simulation" else [])


def simulations() -> list[Figure]:
    return [
        Figure("boundary_error", simulate(P0)[0], f"wrong refutations in {RUNS:,} runs of {HORIZON}", at_most=0.05),
        Figure("trials_at_90", simulate(0.9)[1], "mean trials to decide at a true rate of 0.9", at_most=20),
        Figure("false_vacuous", false_vacuous(4, 1000), "of 1,000 indistinguishable pairs, two agents", at_most=0.05),
    ]


def tournament(options: Namespace) -> list[Figure]:
    watched = watch_ready_made(options.seconds)
    head, *trials = watched.records
    print(f"{len(trials)} trials in {watched.last:.0f} s, a first pair at {watched.first:.0f} s", file=sys.stderr)
    judged = [trial for trial in trials if trial["guess"]]
    spread = np.linspace(0, len(judged) - 1, options.serial_trials).astype(int)
    ours, serial = 60 * len(trials) / watched.last, 60 / serial_seconds(head["agents"], [judged[i] for i in spread])
    return [
        Figure("trials_per_minute", ours, f"the ready-made tournament's {len(trials)}, with loading"),
        Figure("serial_per_minute", serial, "a sample of the same trials in transformers, without loading"),
        Figure("vs_serial", ours / serial, "times faster", at_least=4),
        Figure("first_ordering_s", watched.first, "to the first decided pair of two real models", at_most=60),
        *([Figure("tournament_s", watched.last, watched.summary, at_most=300)] if watched.summary else []),
    ]
