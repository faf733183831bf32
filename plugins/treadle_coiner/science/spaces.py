"""Embedding spaces: any sentence encoder, or CLIP, which also takes pictures."""

import io
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from tokenizers import Tokenizer
from torch.nn.functional import normalize

from treadle.sdk.encoders import open_encoder
from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights
from treadle_coiner.science.dictionary import Vectors
from treadle_coiner.science.tokens import slots

BATCH = 256


class SentenceSpace:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.tokenizer: Tokenizer = open_encoder(weights).tokenizer
        self.multilingual: bool = self.tokenizer.get_vocab_size() > 100_000

    def embed(self, texts: Sequence[str]) -> Vectors:
        return open_encoder(self._weights).embed(texts)

    def see(self, image: bytes) -> Vectors:
        raise Refused("A sentence encoder cannot see pictures. Choose a CLIP model.")

    def token_table(self) -> torch.nn.Embedding:
        table: torch.nn.Embedding = open_encoder(self._weights, exact=True).model.get_input_embeddings()
        return table

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """As `embed`, for texts of one length, in float32 and with gradients through `token_table`."""
        encoder = open_encoder(self._weights, exact=True)
        states = encoder.model(input_ids=ids).last_hidden_state
        return normalize(states[:, 0] if encoder.pooling == "first" else states.mean(1), dim=-1)


class ClipSpace:
    multilingual = False

    def __init__(self, folder: Path) -> None:
        from transformers import AutoTokenizer, CLIPImageProcessorPil, CLIPModel

        self._model: Any = CLIPModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
        self._model.to("cuda" if torch.cuda.is_available() else "cpu").eval().requires_grad_(False)
        self._pixels = CLIPImageProcessorPil.from_pretrained(folder)
        source = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self.tokenizer: Tokenizer = Tokenizer.from_str(source.backend_tokenizer.to_str())
        self.tokenizer.encode_special_tokens = True
        self.tokenizer.enable_truncation(self._model.text_model.config.max_position_embeddings)
        # CLIP reads a text at its first end token and looks only backwards, so padding with more needs no mask.
        self.tokenizer.enable_padding(pad_id=source.eos_token_id, pad_token=source.eos_token)

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Vectors:
        batches = (self.tokenizer.encode_batch(list(texts[at : at + BATCH])) for at in range(0, len(texts), BATCH))
        vectors = [self.forward(torch.tensor([each.ids for each in batch])).cpu().numpy() for batch in batches]
        return np.concatenate(vectors)

    @torch.inference_mode()
    def see(self, image: bytes) -> Vectors:
        pixels = self._pixels(images=Image.open(io.BytesIO(image)), return_tensors="pt").pixel_values
        pooled = self._model.vision_model(pixel_values=pixels.to(self._model.device)).pooler_output
        return normalize(self._model.visual_projection(pooled), dim=-1)[0].cpu().numpy()

    def token_table(self) -> torch.nn.Embedding:
        table: torch.nn.Embedding = self._model.text_model.embeddings.token_embedding
        return table

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        pooled = self._model.text_model(input_ids=ids.to(self._model.device)).pooler_output
        return normalize(self._model.text_projection(pooled), dim=-1)


Space = SentenceSpace | ClipSpace


@lru_cache(maxsize=2)
def closings(space: Space) -> frozenset[str]:
    """The runs of letters that the model reads as one token at the end of a word."""
    return frozenset(slots(space.tokenizer.get_vocab(), 2)[1].values())


@lru_cache(maxsize=3)
def open_space(weights: Weights) -> Space:
    folder = weights.fetch()
    is_clip = json.loads((folder / "config.json").read_bytes()).get("model_type") == "clip"
    return ClipSpace(folder) if is_clip else SentenceSpace(weights)
