"""Where a model's files are: a folder, or a pinned revision in the Hugging Face cache."""

import hashlib
import json
import queue
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from treadle.errors import Refused

# No pickled weights and no code.
TOKENIZER = ["*.json", "*.txt", "*.model", "*.jinja"]
WANTED = [*TOKENIZER, "model*.safetensors", "*_Dense/model.safetensors"]
UNWANTED = ["onnx/*", "openvino/*", "coreml/*", "original/*"]
FINGERPRINTED = [
    *("*.safetensors", "*config.json", "1_Pooling/config.json", "*.jinja"),
    *("tokenizer*", "vocab*", "merges.txt", "*.model", "added_tokens.json", "special_tokens_map.json"),
    *("modules.json", "config_sentence_transformers.json", "*_Dense/*"),
]
"""The files that decide what a model computes. Notes and logs beside them may change."""


@dataclass(frozen=True)
class Weights:
    source: str
    """A Hub name or the path of a folder."""
    revision: str = ""
    """A commit on the Hub. Blank means the newest."""
    fingerprint: str = ""
    """A hash of a folder's files. If it is given, fetching refuses a folder whose files have changed."""

    def __str__(self) -> str:
        """For messages. Anyone may read those, so they keep the server's paths out."""
        return Path(self.source).name if Path(self.source).is_absolute() else self.source

    def on_disk(self) -> Path | None:
        from huggingface_hub import snapshot_download
        from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

        if Path(self.source).is_dir():
            return Path(self.source)
        try:
            folder = Path(str(snapshot_download(self.source, local_files_only=True, **self._choice())))
        except (LocalEntryNotFoundError, HFValidationError):
            return None
        return folder if (folder / "config.json").exists() and weights_bytes(folder) else None

    def fetch(self, progress: Callable[[int, int], None] = lambda done, total: None) -> Path:
        """The model's folder, downloading it first if need be. `progress` is given bytes."""
        folder = self.on_disk() or self._download(progress)
        if not weights_bytes(folder):
            raise Refused(f"{self} has no safetensors weights. Treadle loads no other kind.")
        return self._unchanged(folder)

    def fetch_tokenizer(self) -> Path:
        return self._unchanged(self.on_disk() or self._download(lambda done, total: None, TOKENIZER))

    def require_causal(self) -> None:
        """Refuse an encoder. transformers would load BERT as a language model, and its prices would mean nothing."""
        with self.loading(folder := self.fetch(), "a language model"):
            config = json.loads((folder / "config.json").read_bytes())
            classes = " ".join(config.get("architectures") or ["ForCausalLM"])
        if config.get("is_encoder_decoder") or not re.search("ForCausalLM|LMHead|ForConditionalGeneration", classes):
            raise Refused(f"{self} is a {classes}, which does not continue text. Add it as an encoder, if it is one.")

    @contextmanager
    def loading(self, folder: Path, what: str) -> Iterator[None]:
        """Turn whatever a library raises over the files in `folder` into a refusal."""
        try:
            yield
        except Refused:
            raise
        except Exception as error:
            cause = str(error).replace(str(folder), str(self))
            raise Refused(f"{self} could not be loaded as {what}: {cause}", 502) from error

    def pinned(self) -> "Weights":
        """These weights with the revision resolved to a commit or, for a folder, with its fingerprint."""
        if Path(self.source).is_dir():
            return Weights(self.source, fingerprint=self.fingerprint or _fingerprint(Path(self.source)))
        if re.fullmatch("[0-9a-f]{40}", self.revision):
            return self
        from huggingface_hub import model_info

        try:
            return Weights(self.source, model_info(self.source, revision=self.revision or None).sha or "")
        except Exception as error:
            raise self._unreachable(error) from error

    def _unchanged(self, folder: Path) -> Path:
        if self.fingerprint and _fingerprint(folder) != self.fingerprint:
            raise Refused(
                f"The files of the model {self} have changed since it was added, and its prices would change too. "
                "The admin can put the old files back, and add the new ones as another model.",
                409,
            )
        return folder

    def _download(self, progress: Callable[[int, int], None], wanted: list[str] = WANTED) -> Path:
        from huggingface_hub import snapshot_download
        from tqdm.auto import tqdm

        class Bar(tqdm):  # type: ignore[type-arg]
            def __init__(self, *args: Any, **options: Any) -> None:
                options.pop("name", None)
                super().__init__(*args, **{**options, "disable": False, "mininterval": 0.5, "leave": False})

            def display(self, msg: str | None = None, pos: int | None = None) -> None:
                if self.unit == "B" and self.total:
                    progress(int(self.n), int(self.total))

        try:
            return Path(str(snapshot_download(self.source, tqdm_class=Bar, **self._choice(wanted))))
        except Exception as error:
            raise self._unreachable(error) from error

    def _choice(self, wanted: list[str] = WANTED) -> dict[str, Any]:
        return {"revision": self.revision or None, "allow_patterns": wanted, "ignore_patterns": UNWANTED}

    def _unreachable(self, error: Exception) -> Refused:
        if Path(self.source).is_absolute():
            return Refused(f"The folder of the model {self} is gone from the server. Ask the admin.", 502)
        cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403):  # Without a token, the Hub also answers 401 for a name that does not exist.
            return Refused(
                f"Could not fetch the model {self}: it is gated or private, or the name is wrong. For a gated model, "
                "accept its terms on Hugging Face, set HF_TOKEN to your token, and start Treadle again.",
                502,
            )
        if status:
            cause = f"the Hub answered {status}"
        return Refused(f"Could not fetch the model {self}: {cause.rstrip('.')}. Check its name and the network.", 502)


def _fingerprint(folder: Path) -> str:
    files = sorted({file for pattern in FINGERPRINTED for file in folder.glob(pattern) if file.is_file()})
    lines = [f"{file.relative_to(folder).as_posix()} {_file_hash(file, file.stat().st_ctime_ns)}" for file in files]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


@lru_cache(maxsize=1024)
def _file_hash(file: Path, changed_at: int) -> str:
    """`changed_at` only keys the cache, so that a process reads an unchanged file once."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def weights_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*.safetensors"))


def fetching(weights: Weights) -> Iterator[tuple[int, int]]:
    """Fetch, yielding the bytes done and in all."""
    reports: queue.SimpleQueue[tuple[int, int] | None] = queue.SimpleQueue()
    thread = ThreadPoolExecutor(1)
    outcome = thread.submit(weights.fetch, lambda done, total: reports.put((done, total)))
    outcome.add_done_callback(lambda _: reports.put(None))
    thread.shutdown(wait=False)
    yield from iter(reports.get, None)
    outcome.result()
