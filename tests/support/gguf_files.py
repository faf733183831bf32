"""Writes a SmolLM2 checkpoint as GGUF, so that llama.cpp runs the same weights."""

import json
from pathlib import Path
from typing import Any

import gguf
from safetensors import safe_open

from treadle.backends.engine.files import Weights


def _paired(weight: Any, heads: int) -> Any:
    """transformers stores each head's rotary pairs as two halves; GGUF stores them adjacent."""
    rows, columns = weight.shape
    return weight.reshape(heads, 2, -1, columns).transpose(0, 2, 1, 3).reshape(rows, columns)


def write_gguf(weights: Weights, path: Path) -> Path:
    folder = weights.fetch()
    config, tokenizer, settings = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(float(config["rope_theta"]))
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)

    vocabulary, control = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocabulary, key=vocabulary.get))
    out.add_token_types([3 if index in control else 1 for index in range(len(vocabulary))])
    out.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    if template := settings.get("chat_template"):
        out.add_chat_template(template)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "pt") as file:
        for key in file.keys():  # noqa: SIM118
            weight = file.get_tensor(key).float().numpy()
            if key.endswith(("q_proj.weight", "k_proj.weight")):
                weight = _paired(weight, config["num_attention_heads" if "q_proj" in key else "num_key_value_heads"])
            name = names.get_name(key, try_suffixes=(".weight",))
            assert name
            out.add_tensor(name, weight.astype("float16") if weight.ndim == 2 else weight)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    return path
