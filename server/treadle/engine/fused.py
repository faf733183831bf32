"""The fast path: transformers' weights, fused and packed, for Llama-like and GPT-2 models."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch.nn import functional

from treadle.engine.attention import SheetAttention
from treadle.engine.products import Packer, Product
from treadle.engine.sheet import Rows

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
        sheets = [SheetAttention(rows, first, self.heads) for rows, first in zip(batch, firsts, strict=False)]
        positions = torch.tensor([position for rows in batch for position in rows.positions], device=device)
        x = self.embedding[torch.tensor([token for rows in batch for token in rows.tokens], device=device)]
        if self.learned_positions is not None:
            x += self.learned_positions[positions]
        turns = None if self.rotations is None else self.rotations[positions, None]
        count, heads, key_heads, width = len(x), self.heads, self.key_heads, self.width
        for index, layer in enumerate(self.layers):
            qkv = layer.qkv(layer.first_norm(x)).view(count, -1, width)
            if turns is not None:
                qkv[:, : heads + key_heads].view(torch.complex64).mul_(turns)
            queries = qkv[:, :heads].view(count, key_heads, -1, width)
            keys_values = qkv[:, heads:].view(count, 2, key_heads, width)
            if len(sheets) == 1:
                mixed = sheets[0](index, queries, keys_values)
            else:
                mixed = torch.cat([sheet(index, queries[sheet.rows], keys_values[sheet.rows]) for sheet in sheets])
            x += layer.out(mixed)
            x += layer.down(self.activate(layer.up(layer.second_norm(x))))
        wanted = [first + row for rows, first in zip(batch, firsts, strict=False) for row in rows.wanted]
        return self.head(self.last_norm(x[wanted])) if wanted else x.new_empty(0, len(self.embedding))


def _llama(model: Any, name: str, pack: Packer, window: int) -> FusedNetwork:
    config, body = model.config, model.model
    width = body.layers[0].self_attn.head_dim

    def joined(*linears: Any, rotated: int = 0) -> Product:
        """One product for several. Rotary pairs become neighbours, so that rotating is one complex product."""

        def stack(parts: list[torch.Tensor]) -> torch.Tensor:
            paired = [part.unflatten(0, (-1, 2, width // 2)).transpose(1, 2).flatten(0, 2) for part in parts[:rotated]]
            return torch.cat(paired + parts[rotated:])

        biases = [linear.bias for linear in linears]
        return pack(stack([linear.weight for linear in linears]), None if biases[0] is None else stack(biases))

    def norm(module: Any) -> Map:
        weight, epsilon = module.weight.data, module.variance_epsilon
        return lambda x: functional.rms_norm(x, weight.shape, weight, epsilon)

    def gated(x: torch.Tensor) -> torch.Tensor:
        gate, value = x.chunk(2, -1)
        return functional.silu(gate).mul_(value)

    embedding = body.embed_tokens.weight.data
    cos, sin = body.rotary_emb(embedding, torch.arange(window, device=embedding.device)[None])
    layers = [
        Layer(
            norm(block.input_layernorm),
            joined(block.self_attn.q_proj, block.self_attn.k_proj, block.self_attn.v_proj, rotated=2),
            joined(block.self_attn.o_proj),
            norm(block.post_attention_layernorm),
            joined(block.mlp.gate_proj, block.mlp.up_proj),
            joined(block.mlp.down_proj),
        )
        for block in body.layers
    ]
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
        last_norm=norm(body.norm),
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
