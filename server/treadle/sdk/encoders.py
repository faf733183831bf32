"""Encoders in the calling process. This imports torch, so keep it to commands and functions given to `compute`."""

from treadle.backends.engine.encoders import Encoder, Pooling, open_encoder, quick_dtype

__all__ = ["Encoder", "Pooling", "open_encoder", "quick_dtype"]
