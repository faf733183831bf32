"""Ways to multiply by a weight matrix. All take and give float32."""

from collections.abc import Callable

import torch
from torch.nn import functional

Product = Callable[[torch.Tensor], torch.Tensor]
Packer = Callable[[torch.Tensor, torch.Tensor | None], Product]


def half_weights(weight: torch.Tensor, bias: torch.Tensor | None) -> Product:
    """Weights stored in 16 bits, arithmetic in 32: half the memory traffic for next to no error."""
    packed = torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), bias)
    # Calling the operator itself searches the packed weights for overrides, which takes a tenth of a decoding step.
    call, operator = torch._C._dispatch_call_boxed, torch.ops.quantized.linear_dynamic_fp16.default._handle
    return lambda x: call(operator, x, packed)


def full_weights(weight: torch.Tensor, bias: torch.Tensor | None) -> Product:
    return lambda x: functional.linear(x, weight, bias)


def packers(device: torch.device) -> dict[str, Packer]:
    """What this device offers, fastest first."""
    if device.type == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines:
        return {"float16 weights": half_weights, "float32": full_weights}
    return {"float32": full_weights}
