"""What the networks that run transformers' own modules have in common."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar

import torch
from torch.nn import functional
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING

from treadle.backends.engine.kv_buffer import Rows
from treadle.backends.engine.networks.checkpoint import Checkpoint

ATTENTION_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}


class TorchNetwork:
    kind: ClassVar[str]

    def __init__(self, model: Any, checkpoint: Checkpoint, precision: str, nbytes: int) -> None:
        self.model = model
        self.name = f"{self.kind}, {precision}"
        self.nbytes = nbytes
        self.device: torch.device = model.device
        self._long_rope_after = checkpoint.long_rope_after

    @staticmethod
    def supports(config: Any) -> bool:
        return True

    def allocate(self, slots: int) -> torch.Tensor:
        return torch.empty(0)

    def forward(self, batch: list[Rows]) -> torch.Tensor:
        """The scheduler never mixes long and short rope in a batch."""
        with self._long_rope() if batch[0].buffer.long_rope else ExitStack():
            return self.logits(batch).float()

    def logits(self, batch: list[Rows]) -> torch.Tensor:
        raise NotImplementedError

    def tensor(self, numbers: Any) -> torch.Tensor:
        return torch.as_tensor(numbers, dtype=torch.int64, device=self.device)

    @contextmanager
    def _long_rope(self) -> Iterator[None]:
        """transformers chooses LongRoPE's angles by the highest position in a call, so add a high one and drop it."""

        def add_position(module: Any, args: Any, kwargs: Any) -> Any:
            positions = kwargs.pop("position_ids") if "position_ids" in kwargs else args[1]
            return (args[0], functional.pad(positions, (0, 1), value=self._long_rope_after)), kwargs

        with ExitStack() as hooks:
            for module in self.model.modules():
                if type(module).__name__.endswith("RotaryEmbedding"):
                    hooks.enter_context(module.register_forward_pre_hook(add_position, with_kwargs=True))
                    hooks.enter_context(module.register_forward_hook(lambda _, __, out: [x[:, :-1] for x in out]))
            yield


def model_class(config: Any) -> Any:
    return MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]


def has_only_attention(config: Any) -> bool:
    """Whether keys and values are all that the model remembers of earlier tokens."""
    kinds = set(getattr(config, "layer_types", None) or ())
    return kinds <= ATTENTION_LAYERS and not getattr(model_class(config), "_is_stateful", False)


class KVLayout:
    """The size of a KV buffer for a model. Layers may differ, so each takes a corner of the largest one's room."""

    def __init__(self, tensors: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
        """`tensors` are each layer's keys and values for a sample token."""
        self._layers = len(tensors)
        self._heads, self._width = (max(each.shape[axis] for pair in tensors for each in pair) for axis in (1, 3))
        self._sample = tensors[0][0]

    def allocate(self, slots: int) -> torch.Tensor:
        return self._sample.new_empty(self._layers, 2, self._heads, slots, self._width)


def corner(kv: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    """The part of one layer's keys or values that has the heads and width of `like`."""
    return kv[: like.shape[1], :, : like.shape[3]]
