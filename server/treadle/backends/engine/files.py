"""Where a model's files are: a folder, or a pinned revision in the Hugging Face cache."""

import queue
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treadle.errors import Refused

# No pickled weights and no code.
TOKENIZER = ["*.json", "*.txt", "*.model", "*.jinja"]
WANTED = [*TOKENIZER, "model*.safetensors"]
UNWANTED = ["onnx/*", "openvino/*", "coreml/*", "original/*"]


@dataclass(frozen=True)
class Weights:
    source: str
    """A Hub name or the path of a folder."""
    revision: str = ""
    """A commit on the Hub. Blank means the newest."""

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
        return folder

    def fetch_tokenizer(self) -> Path:
        return self.on_disk() or self._download(lambda done, total: None, TOKENIZER)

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
        """These weights with the revision resolved to a commit. A folder has none."""
        if Path(self.source).is_dir() or re.fullmatch("[0-9a-f]{40}", self.revision):
            return self
        from huggingface_hub import model_info

        try:
            return Weights(self.source, model_info(self.source, revision=self.revision or None).sha or "")
        except Exception as error:
            raise self._unreachable(error) from error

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
        if status := getattr(getattr(error, "response", None), "status_code", None):
            cause = f"the Hub answered {status}"
        return Refused(f"Could not fetch the model {self}: {cause.rstrip('.')}. Check its name and the network.", 502)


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
