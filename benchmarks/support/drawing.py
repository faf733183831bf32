"""Draws by Treadle and by llama.cpp, both timed at the client."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import torch
from websockets.sync.client import ClientConnection

from benchmarks.support.install import Caller
from tests.support.gguf_files import write_gguf
from tests.support.programs import llama_cpp
from treadle.backends.engine.files import Weights

TOKENS = 32


@dataclass
class Timing:
    first: float
    last: float


@dataclass
class Writer:
    """A person, and a tree that holds only its prompt."""

    person: Caller
    tree: str
    root: int
    drafts: list[int] = field(default_factory=list)
    """Those of its last draw."""

    @classmethod
    def planting(cls, person: Caller, project: str, prompt: str, model: str) -> "Writer":
        tree = person.call("POST", f"curation/projects/{project}/trees", prompt=prompt, model=model)["id"]
        return cls(person, tree, person.call("GET", f"curation/trees/{tree}")["nodes"][0]["id"])

    def draw(self, socket: ClientConnection, drafts: int) -> tuple[float, int]:
        """When the first token came, and how many came in all."""
        done: dict[int, int] = {}
        first = 0.0
        self.person.call("POST", f"curation/trees/{self.tree}/draws", node=self.root, drafts=drafts, max_tokens=TOKENS)
        while len(done) < drafts:
            event = json.loads(socket.recv(300))
            if event["kind"] == "growth":
                first = first or time.perf_counter()
            elif event["kind"] == "change":
                done |= {node["id"]: node["tokens"] for node in event["data"]["nodes"] if node["finish"]}
        self.drafts = list(done)
        return first, sum(done.values())


def draw_together(writers: Sequence[Writer], drafts: int) -> Timing:
    """Drafts that end early do less work, so the time is scaled up to what whole ones would take."""
    with ExitStack() as stack, ThreadPoolExecutor(len(writers)) as threads:
        sockets = [stack.enter_context(writer.person.listening(f"tree:{writer.tree}")) for writer in writers]
        time.sleep(0.1)  # Their arrivals are announced meanwhile.
        start = time.perf_counter()
        firsts, tokens = zip(
            *threads.map(lambda writer, socket: writer.draw(socket, drafts), writers, sockets), strict=True
        )
        seconds = time.perf_counter() - start
    return Timing(max(firsts) - start, seconds * max(1, len(writers) * drafts * TOKENS / max(1, sum(tokens))))


@contextmanager
def llama_servers(
    program: Path, weights: Weights, folder: Path, slots: int, context: int
) -> Iterator[dict[str, httpx.Client]]:
    """One in F16 and one in Q8_0."""
    half, small = folder / "f16.gguf", folder / "q8.gguf"
    if not small.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_gguf(weights, half)
        subprocess.run([program.with_name("llama-quantize"), half, small, "Q8_0"], check=True, capture_output=True)
    options = ["-t", str(torch.get_num_threads()), "-np", str(slots), "-kvu", "-c", str(context)]
    with llama_cpp(str(program), half, *options) as one, llama_cpp(str(program), small, *options) as other:
        yield {"F16": httpx.Client(base_url=one, timeout=300), "Q8_0": httpx.Client(base_url=other, timeout=300)}


def llama_draw(server: httpx.Client, prompts: Sequence[list[int]], drafts: int) -> float:
    """Untruncated, as Treadle samples. Unlike Treadle, it is spared streaming, storing and alternatives."""

    def draw(prompt: list[int]) -> None:
        body = {"prompt": prompt, "n_cmpl": drafts, "n_predict": TOKENS, "ignore_eos": True, "cache_prompt": True}
        server.post("/completion", json=body | {"samplers": ["temperature"], "temperature": 1}).raise_for_status()

    with ThreadPoolExecutor(len(prompts)) as threads:
        start = time.perf_counter()
        list(threads.map(draw, prompts))
        return time.perf_counter() - start
