"""What the scheduler needs of a network."""

from typing import Protocol

import torch

from treadle.backends.engine.kv_buffer import Rows


class Network(Protocol):
    name: str
    device: torch.device
    nbytes: int
    """The memory that its weights take."""

    def allocate(self, slots: int) -> torch.Tensor:
        """Room for the keys and values of that many tokens."""

    def forward(self, batch: list[Rows]) -> torch.Tensor:
        """The float32 logits of all wanted rows, in order. The rows' keys and values go into their buffers."""
