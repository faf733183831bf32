"""The 16-bit linear layer as a torch module, for models that run on transformers' own code."""

from typing import Any

import torch
from torch import nn

from treadle.backends.engine.networks.checkpoint import base_name
from treadle.backends.engine.networks.compiled.jit import thread_pool
from treadle.backends.engine.networks.compiled.linear import empty_linear, linear, pack
from treadle.backends.engine.networks.smoothing import Smoothing


class Int16Linear(nn.Module):
    def __init__(self, source: nn.Linear, smoothing: torch.Tensor | None) -> None:
        super().__init__()
        self._matrix = empty_linear(1, source.out_features, source.in_features)
        pack(self._matrix, 0, source.weight, source.bias, smoothing)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.reshape(-1, self._matrix.inputs).contiguous().numpy()
        with thread_pool() as threads:
            out = linear(self._matrix, 0, rows, threads)
        return torch.from_numpy(out[:, : self._matrix.outputs]).view(*x.shape[:-1], self._matrix.outputs)


def use_int16_linears(model: Any, smoothing: Smoothing) -> None:
    """Replace the model's linear layers, and copy its other weights to float32, which frees the checkpoint's file."""
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        model.set_submodule(name, Int16Linear(model.get_submodule(name), smoothing.get(base_name(name))))
    for parameter in model.parameters():
        parameter.data = parameter.data.to(torch.float32, copy=True)


def bytes_with_int16_linears(model: Any) -> int:
    """What the model's weights will take after `use_int16_linears`. Tied weights are then stored twice."""
    return sum(
        parameter.numel() * (2 if type(module) is nn.Linear else 4)
        for module in model.modules()
        for parameter in module.parameters(recurse=False)
    )
