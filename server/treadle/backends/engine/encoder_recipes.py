"""What sentence-transformers does around an encoder's network, read from the files that it saves."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import torch
from safetensors.torch import load_file
from torch.nn.functional import linear, normalize

Layer = Callable[[torch.Tensor], torch.Tensor]

_OLD_POOLING_KEYS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_ACTIVATIONS = ("Identity", "Tanh", "ReLU", "GELU", "Sigmoid", "SiLU")
_E5 = re.compile(r"\be5-(?:small|base|large)(?!.*instruct)", re.IGNORECASE)


@dataclass(frozen=True)
class Recipe:
    prompt: str
    """Put before every text."""
    lower_case: bool
    most_tokens: int | None
    pooling: tuple[str, ...]
    """The results of several are joined end to end."""
    layers: tuple[Layer, ...]
    """Applied to the pooled vector."""
    bare_pooling: Literal["first", "mean"]
    """The default for the bare network's states. Stored classifiers depend on it, so it must not change."""


def read_recipe(folder: Path) -> Recipe:
    """Raises ValueError for a model whose vectors would differ from that library's."""
    modules = _read(folder / "modules.json") or [{"type": "Transformer", "path": ""}, {"type": "Pooling"}]
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    paths = [folder / module.get("path", "1_Pooling") for module in modules]
    if kinds[:2] != ["Transformer", "Pooling"] or paths[0] != folder or set(kinds[2:]) - {"Dense", "Normalize"}:
        raise ValueError(f"its modules are {', '.join(kinds)}. Treadle runs Transformer, Pooling, Dense and Normalize.")
    pooling, prompt = _read(paths[1] / "config.json"), _prompt(folder)
    if prompt and not pooling.get("include_prompt", True):
        raise ValueError("it leaves its prompt out of the pooling, which Treadle does not do.")
    modes = pooling.get("pooling_mode") or [mode for key, mode in _OLD_POOLING_KEYS.items() if pooling.get(key)]
    settings = _read(folder / "sentence_bert_config.json")
    return Recipe(
        prompt,
        settings.get("do_lower_case", False),
        settings.get("max_seq_length"),
        (modes,) if isinstance(modes, str) else tuple(modes or ["mean"]),
        tuple(_dense(path) if kind == "Dense" else normalize for kind, path in zip(kinds[2:], paths[2:], strict=True)),
        "first" if pooling.get("pooling_mode_cls_token") else "mean",
    )


def pooled(states: torch.Tensor, mask: torch.Tensor, mode: str) -> torch.Tensor:
    """One vector for each text. `mask` is false for the padding at its end."""
    lengths = mask.sum(1, keepdim=True)
    match mode:
        case "cls" | "first":
            return states[:, 0]
        case "lasttoken" | "last":
            return states[torch.arange(len(states)), lengths[:, 0] - 1]
        case "max":
            return states.masked_fill(~mask[..., None], -torch.inf).amax(1)
        case "weightedmean":
            places = mask * mask.cumsum(1)
            return (states * places[..., None]).sum(1) / places.sum(1, keepdim=True)
        case "mean" | "mean_sqrt_len_tokens":
            return (states * mask[..., None]).sum(1) / (lengths if mode == "mean" else lengths.sqrt())
    raise ValueError(f"it pools by {mode}, which Treadle does not do.")


def _prompt(folder: Path) -> str:
    """The model's default prompt. E5 models were trained with a prefix, though their files name none."""
    settings = _read(folder / "config_sentence_transformers.json")
    if name := settings.get("default_prompt_name"):
        return str(settings["prompts"][name])
    return "query: " if _E5.search(folder.parents[1].name if folder.parent.name == "snapshots" else folder.name) else ""


def _dense(folder: Path) -> Layer:
    settings = _read(folder / "config.json")
    name = settings.get("activation_function", "Tanh").rpartition(".")[2]
    sides = {settings.get(key) or "sentence_embedding" for key in ("module_input_name", "module_output_name")}
    if name not in _ACTIVATIONS or settings.get("use_residual") or sides != {"sentence_embedding"}:
        raise ValueError(f"Treadle does not run a dense layer of the kind in {folder.name}.")
    if not (file := folder / "model.safetensors").exists():
        raise ValueError(f"its layer {folder.name} has no safetensors weights.")
    saved, activation = load_file(file), getattr(torch.nn, name)()

    def layer(vectors: torch.Tensor) -> torch.Tensor:
        tensors = {key: value.to(vectors) for key, value in saved.items()}
        result: torch.Tensor = activation(linear(vectors, tensors["linear.weight"], tensors.get("linear.bias")))
        return result

    return layer


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}
