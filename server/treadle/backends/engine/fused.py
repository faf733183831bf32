"""The fast path: transformers' weights, fused and packed, for Llama-like and GPT-2 models."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch.nn import functional

from treadle.backends.engine.attention import Attention
from treadle.backends.engine.products import Packer, Product
from treadle.backends.engine.sheet import Rows

Map = Callable[[torch.Tensor], torch.Tensor]


@dataclass
class Layer:
    first_norm: Map
    qkv: Product
    out: Product
    second_norm: Map
    up: Product
    down: Product


@dataclass
class FusedNetwork:
    name: str
    heads: int
    key_heads: int
    width: int
    embedding: torch.Tensor
    learned_positions: torch.Tensor | None
    rotations: torch.Tensor | None
    layers: list[Layer]
    activate: Map
    last_norm: Map
    head: Product

    def states(self, slots: int) -> torch.Tensor:
        return torch.empty(len(self.layers), 2, self.key_heads, slots, self.width, device=self.embedding.device)

    def forward(self, batch: list[Rows]) -> torch.Tensor:
        device = self.embedding.device
        firsts = [0, *accumulate(len(rows.tokens) for rows in batch)]
        positions = torch.tensor([position for rows in batch for position in rows.positions], device=device)
        x = self.embedding[torch.tensor([token for rows in batch for token in rows.tokens], device=device)]
        if self.learned_positions is not None:
            x += self.learned_positions[positions]
        turns = None if self.rotations is None else self.rotations[positions]
        attend = Attention(batch, self.heads, self.key_heads, self.width, turns)
        for index, layer in enumerate(self.layers):
            x += layer.out(attend(index, layer.qkv(layer.first_norm(x))))
            x += layer.down(self.activate(layer.up(layer.second_norm(x))))
        wanted = [first + row for rows, first in zip(batch, firsts, strict=False) for row in rows.wanted]
        return self.head(self.last_norm(x[wanted])) if wanted else x.new_empty(0, len(self.embedding))


def _llama(model: Any, name: str, pack: Packer, window: int) -> FusedNetwork:
    config, body = model.config, model.model
    width = body.layers[0].self_attn.head_dim

    def joined(*linears: Any, norm: Any = None, rotated: int = 0) -> Product:
        """One product for several, which also applies the weights of the norm before them.

        Rotary pairs become neighbours, so that rotating is one complex product.
        """

        def stack(parts: list[torch.Tensor]) -> torch.Tensor:
            paired = [part.unflatten(0, (-1, 2, width // 2)).transpose(1, 2).flatten(0, 2) for part in parts[:rotated]]
            return torch.cat(paired + parts[rotated:])

        weight, biases = stack([linear.weight for linear in linears]), [linear.bias for linear in linears]
        if norm:
            weight *= norm.weight * config.hidden_size**0.5
        return pack(weight, None if biases[0] is None else stack(biases))

    def unit(x: torch.Tensor) -> torch.Tensor:
        """What is left of RMS norm. It takes three operations where torch's own takes six on a CPU."""
        return x.div(torch.linalg.vector_norm(x, 2, -1, True).hypot_(epsilon))

    def gated(x: torch.Tensor) -> torch.Tensor:
        gate, value = x.chunk(2, -1)
        return functional.silu(gate).mul_(value)

    embedding = body.embed_tokens.weight.data
    epsilon = embedding.new_tensor((config.rms_norm_eps * config.hidden_size) ** 0.5)
    cos, sin = body.rotary_emb(embedding, torch.arange(window, device=embedding.device)[None])
    layers = []
    for block in body.layers:
        heads, mlp = block.self_attn, block.mlp
        qkv = joined(heads.q_proj, heads.k_proj, heads.v_proj, norm=block.input_layernorm, rotated=2)
        up = joined(mlp.gate_proj, mlp.up_proj, norm=block.post_attention_layernorm)
        layers.append(Layer(unit, qkv, joined(heads.o_proj), unit, up, joined(mlp.down_proj)))
    return FusedNetwork(
        name=name,
        heads=config.num_attention_heads,
        key_heads=config.num_key_value_heads,
        width=width,
        embedding=embedding,
        learned_positions=None,
        rotations=torch.complex(cos, sin)[0, :, : width // 2].contiguous(),
        layers=layers,
        activate=gated,
        last_norm=body.norm.forward,
        head=pack(model.lm_head.weight.data, None),
    )


def _gpt2(model: Any, name: str, pack: Packer, window: int) -> FusedNetwork:
    config, body = model.config, model.transformer

    def product(convolution: Any) -> Product:
        return pack(convolution.weight.data.t(), convolution.bias.data)

    layers = [
        Layer(
            block.ln_1.forward,
            product(block.attn.c_attn),
            product(block.attn.c_proj),
            block.ln_2.forward,
            product(block.mlp.c_fc),
            product(block.mlp.c_proj),
        )
        for block in body.h
    ]
    head = model.lm_head.weight.data
    return FusedNetwork(
        name=name,
        heads=config.n_head,
        key_heads=config.n_head,
        width=config.n_embd // config.n_head,
        embedding=body.wte.weight.data,
        learned_positions=body.wpe.weight.data[:window],
        rotations=None,
        layers=layers,
        activate=lambda x: functional.gelu(x, approximate="tanh"),
        last_norm=body.ln_f.forward,
        # GPT-2's logits share a large offset. Softmax ignores it, and without it rounding costs less.
        head=pack(head - head.mean(0), None),
    )


def builder(config: Any) -> Callable[[Any, str, Packer, int], FusedNetwork] | None:
    """The fast path for a model, if it has one. Ruled out here is what a short trial text would not reveal."""
    if config.model_type == "gpt2":
        return _gpt2
    if config.model_type in ("llama", "mistral", "qwen2") and not getattr(config, "sliding_window", None):
        return _llama if config.rope_parameters["rope_type"] in ("default", "linear", "llama3") else None
    return None
