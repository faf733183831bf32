"""Vectors that are worked out once for each model. Those of the stock models come with the package."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from treadle.sdk.language import Weights
from treadle_coiner.science.requests import Progress

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

SHIPPED = Path(__file__).parents[1] / "data" / "vectors"
STEPS_PER_DEVIATION = 4
"""Rounding this finely moves a cosine by about 0.004."""


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def cached_vectors(
    weights: Weights, cache: Path, embed: Embed, texts: list[str], chunk: int = 2048
) -> Generator[Progress, None, Vectors]:
    """A vector for each text. Chunks are saved as they are made, so an interrupted run resumes."""
    parts = []
    for start in range(0, len(texts), chunk):
        some = texts[start : start + chunk]
        model = weights.source, weights.revision, "" if weights.revision else weights.fingerprint
        name = f"{hashlib.sha256(repr((model, some)).encode()).hexdigest()[:24]}.npz"
        if not (path := SHIPPED / name).exists() and not (path := cache / name).exists():
            yield Progress(start / len(texts), f"Preparing {weights}: {start:,} of {len(texts):,} words")
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):  # Two searches that start together embed each chunk once.
                if not path.exists():
                    _save(path, embed(some))
        with np.load(path) as saved:
            parts.append(saved["mean"] + saved["step"] * saved["counts"])
    return np.concatenate(parts)


def _save(path: Path, vectors: Vectors) -> None:
    mean, step = vectors.mean(0), vectors.std(0).clip(1e-9) / STEPS_PER_DEVIATION
    counts = ((vectors - mean) / step).round().clip(-127, 127).astype(np.int8)
    np.savez_compressed(draft := path.with_suffix(".part.npz"), mean=mean, step=step, counts=counts)
    draft.replace(path)  # The process may be killed, so the file appears only when it is whole.
