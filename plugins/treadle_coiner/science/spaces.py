"""The models that give vectors: any sentence encoder, and CLIP and SigLIP, which also take pictures."""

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

from treadle.sdk.encoders import open_encoder, quick_dtype
from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights
from treadle_coiner.science.vector_cache import Vectors

BATCH = 256
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class SentenceSpace:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.tokenizer: Tokenizer = open_encoder(weights).tokenizer
        self.multilingual: bool = self.tokenizer.get_vocab_size() > 100_000

    def embed(self, texts: Sequence[str]) -> Vectors:
        return open_encoder(self._weights).embed(texts)

    def token_table(self) -> torch.nn.Embedding:
        table: torch.nn.Embedding = open_encoder(self._weights, exact=True).model.get_input_embeddings()
        return table

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """As `embed`, for texts of one length, in float32 and with gradients through `token_table`."""
        encoder = open_encoder(self._weights, exact=True)
        return encoder.pool(encoder.model(input_ids=ids).last_hidden_state, torch.ones_like(ids, dtype=torch.bool))


class ClipSpace:
    multilingual = False

    def __init__(self, folder: Path) -> None:
        from transformers import AutoTokenizer, CLIPImageProcessorPil, CLIPModel

        self._model: Any = CLIPModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
        self._model.to(DEVICE).eval().requires_grad_(False)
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


class SiglipModel:
    """Its text side must be padded to 64 tokens, which makes it too slow to search in."""

    def __init__(self, folder: Path) -> None:
        import transformers

        self._model: Any = transformers.SiglipModel.from_pretrained(folder, dtype=quick_dtype(), use_safetensors=True)
        self._model.to(DEVICE).eval().requires_grad_(False)
        self._pixels = transformers.SiglipImageProcessorPil.from_pretrained(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        text_config: Any = self._model.config.text_config
        length = text_config.max_position_embeddings
        pad = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(pad_id=self._tokenizer.token_to_id(pad), pad_token=pad, length=length)

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Vectors:
        ids = torch.tensor([each.ids for each in self._tokenizer.encode_batch(list(texts))], device=DEVICE)
        return normalize(self._model.text_model(input_ids=ids).pooler_output.float(), dim=-1).cpu().numpy()

    @torch.inference_mode()
    def see(self, image: bytes) -> Vectors:
        pixels = self._pixels(images=Image.open(io.BytesIO(image)), return_tensors="pt").pixel_values
        pooled = self._model.vision_model(pixel_values=pixels.to(DEVICE, self._model.dtype)).pooler_output
        return normalize(pooled.float(), dim=-1)[0].cpu().numpy()


Space = SentenceSpace | ClipSpace
PICTURE_MODELS: dict[str, type[ClipSpace | SiglipModel]] = {"clip": ClipSpace, "siglip": SiglipModel}


def _model_type(weights: Weights) -> str:
    with weights.loading(folder := weights.fetch(), "a model"):
        return str(json.loads((folder / "config.json").read_bytes()).get("model_type"))


def sees_pictures(weights: Weights) -> bool:
    return _model_type(weights) in PICTURE_MODELS


@lru_cache(maxsize=1)
def open_picture_model(weights: Weights) -> ClipSpace | SiglipModel:
    if not sees_pictures(weights):
        raise Refused(f"{weights} cannot see pictures. Choose a SigLIP or CLIP model.")
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with weights.loading(folder := weights.fetch(), "a picture model"):
        return PICTURE_MODELS[_model_type(weights)](folder)


@lru_cache(maxsize=3)
def open_space(weights: Weights) -> Space:
    if not sees_pictures(weights):
        return SentenceSpace(weights)
    if _model_type(weights) == "clip" and isinstance(model := open_picture_model(weights), ClipSpace):
        return model
    raise Refused(f"{weights} is too slow to search in, and is only for pictures. Choose a sentence encoder.")
