"""Asking for memory and giving it back."""

import ctypes
import gc
import platform
from collections.abc import Callable

import torch

from treadle.errors import Refused

MB = 2**20
CPU = torch.device("cpu")
ACCELERATOR_SHARE = 0.8
"""Of a GPU's memory, for models and their prefix caches. The rest is for running requests."""

Reserve = Callable[[int, torch.device], None]
"""Called before loading with the bytes that it will take. It makes room, or raises `TooLarge`."""


class TooLarge(Refused):
    """The model would not fit even if no other were loaded."""


def accelerator_bytes() -> int:
    return int(ACCELERATOR_SHARE * torch.accelerator.get_memory_info()[1])


def release_unused() -> None:
    """Hand freed memory back to the system. Allocators otherwise keep it for this process."""
    gc.collect()
    if torch.accelerator.is_available():
        torch.accelerator.empty_cache()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
