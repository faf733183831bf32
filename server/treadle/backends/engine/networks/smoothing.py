"""Factors that shrink a linear layer's outlying inputs and enlarge their weights to match, as SmoothQuant does.

A few inputs of some layers are thousands of times the rest, above all at a text's first token. Rounded to 16 bits
as they are, they would put the price of the second token off by a tenth of a bit.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from treadle.backends.engine.networks.checkpoint import base_name

Smoothing = dict[str, torch.Tensor]
"""For each linear layer, by its name in the base model, a factor of at least 1 for each input."""

OUTLIER = 8
"""An input is smoothed once its peak is this many times the median peak."""


@contextmanager
def measuring(model: Any) -> Iterator[Smoothing]:
    """Gives a dictionary that is filled when the model runs."""
    smoothing: Smoothing = {}

    def measure(name: str, module: Any, inputs: Any) -> None:
        peaks = inputs[0].flatten(0, -2).abs().amax(0).float()
        smoothing[name] = (peaks / (OUTLIER * peaks.median()).clamp(min=1e-6)).sqrt().clamp(1, 32)

    with ExitStack() as hooks:
        for name, module in model.named_modules():
            if isinstance(module, nn.Linear | Conv1D):
                hooks.enter_context(module.register_forward_pre_hook(partial(measure, base_name(name))))
        yield smoothing
