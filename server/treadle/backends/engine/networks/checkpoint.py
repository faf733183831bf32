"""A model's folder: its configuration, its size, and its tensors one at a time."""

import math
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoConfig, AutoModelForCausalLM

LONGEST_WINDOW = 8192
_DTYPES = {"BF16": torch.bfloat16, "F16": torch.float16}


def base_name(name: str) -> str:
    """A tensor's or module's name within the base model. Checkpoints differ in whether they add a prefix."""
    return name.removeprefix("model.").removeprefix("transformer.")


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: Any = AutoConfig.from_pretrained(folder, trust_remote_code=False).get_text_config()
        self._locations: dict[str, tuple[Path, str]] = {}
        tensors = []
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "pt") as file:
                for key in file.keys():  # noqa: SIM118
                    self._locations[base_name(key)] = path, key
                    tensors.append((math.prod(file.get_slice(key).get_shape()), file.get_slice(key).get_dtype()))
        self.numbers = sum(size for size, _ in tensors)
        self.largest_tensor, dtype = max(tensors)
        self.dtype = _DTYPES.get(dtype, torch.float32)

    @property
    def window(self) -> int:
        stated = getattr(self.config, "max_position_embeddings", None) or getattr(self.config, "max_seq_len", None)
        return min(stated or LONGEST_WINDOW, LONGEST_WINDOW)

    @property
    def long_rope_after(self) -> int | None:
        """With LongRoPE, as in Phi-3, a text longer than this is read with other angles from its very first token."""
        rope = getattr(self.config, "rope_parameters", None) or {}
        return rope["original_max_position_embeddings"] if rope.get("rope_type") == "longrope" else None

    def parameters(self) -> int:
        """Unlike `numbers`, this leaves out stored masks and second copies of tied weights."""
        with torch.device("meta"):
            return int(AutoModelForCausalLM.from_config(self.config).num_parameters())

    def __contains__(self, name: str) -> bool:
        return name in self._locations

    def __getitem__(self, name: str) -> torch.Tensor:
        """The tensor called `name` in the base model. Its file is mapped only while the tensor lives."""
        path, key = self._locations[name]
        with safe_open(path, "pt") as file:
            tensor: torch.Tensor = file.get_tensor(key)
        return tensor

    def load(self, dtype: torch.dtype) -> Any:
        """The model as transformers' own modules, on the CPU."""
        model = AutoModelForCausalLM.from_pretrained(
            self.folder, dtype=dtype, use_safetensors=True, trust_remote_code=False
        )
        return model.eval().requires_grad_(False)
