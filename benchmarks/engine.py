"""Drawing, timed from the API call to the last token on the socket, alternately with its peers."""

import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.figures import Figure
from benchmarks.support.drawing import TOKENS, Writer, draw_together, llama_draw, llama_servers
from benchmarks.support.install import Caller, fresh_install, rss_mb
from benchmarks.support.precision import price_error_bits
from benchmarks.support.prose import prose
from tests.support.programs import find_llama_server
from treadle.catalogue import stock


@dataclass(frozen=True)
class Case:
    meaning: str
    target: float | None = None
    model: str = "SmolLM2-135M"
    context: int = 512
    drafts: int = 8
    people: int = 1
    cached: bool = True


CASES = {
    "main": Case("8 drafts of 32 tokens after 512, the parent cached", target=2),
    "single": Case("one draft", target=0.7, drafts=1),
    "cold": Case("nothing cached", target=1.5, cached=False),
    "users": Case("8 people on different trees, 4 drafts each", target=1.5, drafts=4, people=8),
    "short": Case("after 64 tokens", context=64),
    "long": Case("after 4,000 tokens", context=4000),
    "gpt2": Case("GPT-2", model="gpt2"),
    "360m": Case("SmolLM2-360M", model="SmolLM2-360M"),
}
OTHERS = ["generate", "error"]
_seeds = count(1)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", choices=[*CASES, *OTHERS], default=[*CASES, *OTHERS])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--llama-server", type=Path, default=find_llama_server(), help="built natively, beside llama-quantize"
    )


def measure(options: Namespace) -> list[Figure]:
    if not options.llama_server:
        print("llama.cpp is left out: give a native build's llama-server in LLAMA_SERVER.", file=sys.stderr)
    figures = []
    with fresh_install() as admin, tempfile.TemporaryDirectory() as folder:
        project = admin.call("POST", "projects", name="Benchmark")["id"]
        for name in (name for name in CASES if name in options.only):
            figures += _case(name, admin, project, Path(folder), options)
    if "error" in options.only:
        errors = {stock.short_name(weights): price_error_bits(weights) for weights in stock.LANGUAGE}
        worst = max(errors, key=errors.__getitem__)
        figures.append(
            Figure("price_error_bits", errors[worst], f"a token, on the worst stock model, {worst}", at_most=0.05)
        )
    return figures


def _case(name: str, admin: Caller, project: str, folder: Path, options: Namespace) -> list[Figure]:
    case, suffix = CASES[name], "" if name == "main" else f"_{name}"
    weights = stock.named(case.model)
    tokenizer = AutoTokenizer.from_pretrained(weights.fetch())
    people = [admin, *(admin.invite(project, f"{name}{index}") for index in range(1, case.people))]
    ours, generated = [], []
    with ExitStack() as stack:
        peers = []
        if options.llama_server and case.model != "gpt2":
            (files := folder / case.model).mkdir(exist_ok=True)
            slots = max(8, case.drafts * case.people)
            room = 2 * case.people * case.context + 64 * slots + 2048
            peers = stack.enter_context(llama_servers(options.llama_server, weights, files, slots, room))
        theirs: list[list[float]] = [[] for _ in peers]
        for turn in range(options.rounds + 1):  # The first warms up, and is dropped.
            if not (turn and case.cached):
                prompts = [tokenizer.encode(prose(next(_seeds), case.context // 8))[: case.context] for _ in people]
                texts = [str(tokenizer.decode(ids)) for ids in prompts]
                writers = [
                    Writer.planting(one, project, text, case.model) for one, text in zip(people, texts, strict=True)
                ]
            ours.append(draw_together(writers, case.drafts))
            for times, peer in zip(theirs, peers, strict=True):
                times.append(llama_draw(peer, prompts, case.drafts))
            if name == "main" and "generate" in options.only and turn % 2:
                generated.append(_generate(weights.fetch(), prompts[0], case.drafts))
    seconds = median(timing.last for timing in ours[1:])
    figures = [Figure(f"draw{suffix}_s", seconds, case.meaning)]
    if peers:
        best, form = min(zip((median(times[1:]) for times in theirs), ["F16", "Q8_0"], strict=True))
        figures.append(
            Figure(
                f"vs_llama_cpp{suffix}", best / seconds, f"times faster than its {best:.2f} s in {form}", case.target
            )
        )
    if generated:
        figures.append(
            Figure("vs_generate", median(generated) / seconds, "times faster than float32 generate", at_least=7)
        )
    if name == "main":
        figures.append(Figure("first_token_ms", 1000 * median(timing.first for timing in ours[1:]), "", at_most=150))
        figures.append(Figure("rss_mb", rss_mb(admin.server), "all the server's processes", at_most=2000))
    return figures


def _generate(folder: Path, ids: list[int], drafts: int) -> float:
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    lengths = {"min_new_tokens": TOKENS, "max_new_tokens": TOKENS}
    start = time.perf_counter()
    model.generate(torch.tensor([ids]), do_sample=True, top_k=0, num_return_sequences=drafts, **lengths)
    return time.perf_counter() - start
