"""Texts to vectors: sentence encoders, and the hidden states of any other model."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from treadle.backends.engine.files import Weights
from treadle.backends.engine.networks.compiled.modules import use_int16_linears

Pooling = Literal["mean", "first", "last"]
TOKENS_PER_BATCH = 512


class Encoder:
    """Loads into the calling process, so call it from a command or from a function given to `compute`."""

    def __init__(self, folder: Path, exact: bool = False) -> None:
        """Unless `exact`, a CPU runs it in bfloat16 if it has that, and otherwise with 16-bit integer products."""
        device = torch.accelerator.current_accelerator(check_available=True)
        quick = not exact and not device
        bfloat16 = quick and torch.cpu.get_capabilities().get("avx512_bf16")
        self.model: Any = AutoModel.from_pretrained(
            folder, dtype=torch.bfloat16 if bfloat16 else torch.float32, use_safetensors=True, trust_remote_code=False
        )
        self.model.config.use_cache = False  # A language model would keep every layer's keys and values.
        self.model.to(device or "cpu").eval().requires_grad_(False)
        if quick and not bfloat16:
            use_int16_linears(self.model, {})
        source = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self.tokenizer = Tokenizer.from_str(source.backend_tokenizer.to_str())
        self.tokenizer.encode_special_tokens = True
        self.tokenizer.no_padding()
        longest = min(source.model_max_length, self.model.config.max_position_embeddings)
        self.tokenizer.enable_truncation(_settings(folder / "sentence_bert_config.json").get("max_seq_length", longest))
        self._empty = [source.bos_token_id or 0]
        first = _settings(folder / "1_Pooling" / "config.json").get("pooling_mode_cls_token")
        self.pooling: Pooling = "first" if first else "mean"

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], layer: int = -1, pooling: Pooling | None = None) -> NDArray[np.float32]:
        """One unit vector per text. Padding is ignored, and a text past the model's length is cut there."""
        distinct = {text: index for index, text in enumerate(dict.fromkeys(texts))}
        tokens = [encoding.ids or self._empty for encoding in self.tokenizer.encode_batch_fast(list(distinct))]
        vectors = torch.empty(len(tokens), self.model.config.hidden_size)
        for batch in _batches(tokens):
            lengths = torch.tensor([len(tokens[index]) for index in batch], device=self.model.device)
            longest = len(tokens[batch[-1]])
            ids = lengths.new_tensor([tokens[index] + [0] * (longest - len(tokens[index])) for index in batch])
            mask = torch.arange(longest, device=ids.device) < lengths[:, None]
            output = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=layer != -1)
            states = (output.last_hidden_state if layer == -1 else output.hidden_states[layer]).float()
            match pooling or self.pooling:
                case "mean":
                    pooled = (states * mask[..., None]).sum(1)
                case "first":
                    pooled = states[:, 0]
                case "last":
                    pooled = states[torch.arange(len(batch)), lengths - 1]
            vectors[batch] = torch.nn.functional.normalize(pooled, dim=-1).cpu()
        return vectors.numpy()[[distinct[text] for text in texts]]


def _settings(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Texts of like length go together, so little is spent on padding."""
    batch: list[int] = []
    for index in sorted(range(len(tokens)), key=lambda index: len(tokens[index])):
        if batch and (len(batch) + 1) * len(tokens[index]) > TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@lru_cache(maxsize=3)
def open_encoder(weights: Weights, exact: bool = False) -> Encoder:
    """The encoder, fetched if need be and kept loaded in this process."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with weights.loading(folder := weights.fetch(), "an encoder"):
        return Encoder(folder, exact)


def embed(weights: Weights, texts: list[str]) -> NDArray[np.float32]:
    return open_encoder(weights).embed(texts)
