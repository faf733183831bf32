"""Each family of models, on the network that it should get, against transformers."""

import os
import subprocess
import sys

import pytest
import torch

from tests.engine import reference
from tests.support.tiny_model import save_tiny_model
from treadle.backends.engine import engine
from treadle.backends.engine.memory import CPU
from treadle.backends.engine.networks import selection
from treadle.backends.engine.networks.checkpoint import Checkpoint
from treadle.backends.engine.networks.compiled.network import CompiledNetwork
from treadle.backends.engine.networks.general import GeneralNetwork
from treadle.backends.engine.networks.price_check import PriceCheck
from treadle.catalogue.handles import loaded_models
from treadle.sdk.errors import Refused
from treadle.sdk.language import Draw, LanguageModel, Sampler, Score, Stop

COMPILED, GENERAL, GATHERED = "compiled", "general, int16", "general with gathered keys, int16"
MIXED = ["sliding_attention", "full_attention"]
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4, "rope_theta": 1e4}
FAMILIES = {
    "odd sizes": ("llama", COMPILED, {"hidden_size": 45, "num_attention_heads": 5, "num_key_value_heads": 1,
                                      "head_dim": 10, "intermediate_size": 77, "attention_bias": True}),
    "llama 3": ("llama", COMPILED, {"tie_word_embeddings": True, "rope_parameters": {
        "rope_type": "llama3", "rope_theta": 1e4, "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
        "original_max_position_embeddings": 64}}),
    "mistral": ("mistral", COMPILED, {"sliding_window": 60}),
    "qwen2": ("qwen2", COMPILED, {"use_sliding_window": True, "sliding_window": 60, "layer_types": MIXED}),
    "qwen3": ("qwen3", COMPILED, {"head_dim": 24}),
    "gpt2": ("gpt2", COMPILED, {}),
    "llama with relu": ("llama", GENERAL, {"hidden_act": "relu"}),
    "gemma 2": ("gemma2", GENERAL, {"head_dim": 8, "sliding_window": 60, "attn_logit_softcapping": 0.5}),
    "gemma 3": ("gemma3_text", GENERAL, {"head_dim": 8, "sliding_window": 60, "layer_types": MIXED}),
    "phi-3": ("phi3", GENERAL, {"pad_token_id": 0, "original_max_position_embeddings": 144,
                                "rope_parameters": LONG_ROPE}),
    "olmo 2": ("olmo2", GENERAL, {}),
    "neox": ("gpt_neox", GENERAL, {}),
    "mpt": ("mpt", GATHERED, {"max_seq_len": 512}),
    "mamba": ("mamba", "sequential", {}),
}  # fmt: skip
TEXT = "On the morning of the flood, the baker carried her ovens up the hill, one brick at a time. " * 2


def tokens_read(model):
    return next(status["tokens_read"] for status in loaded_models() if status["weights"] == model.weights)


def expected_bits(model, context, tokens):
    """Each token by itself, since with LongRoPE transformers' answer depends on the length of the whole text."""
    return [reference.bits(model.weights, context + tokens[:at], [token])[0] for at, token in enumerate(tokens)]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_matches_transformers_and_shares_its_prefix(family, tmp_path):
    """The context is longer than a chunk and the sliding windows, and the drafts cross Phi-3's original length."""
    architecture, network, options = FAMILIES[family]
    model = LanguageModel(save_tiny_model(tmp_path, architecture, **options))
    assert model.facts().network.startswith(network)
    context = model.ids(TEXT)[:141]
    drafts = model.draw(Draw(context, [b"a", b"b", b"c"], Stop(6), Sampler(mask_end=True)))
    for draft in drafts:
        ids = [token.id for token in draft]
        assert [token.bits for token in draft] == pytest.approx(expected_bits(model, context, ids), abs=0.01)

    before, typed = tokens_read(model), model.ids(" Then")
    requests = [Score(context + ids, typed), Score(context[:9], typed), Score(context, typed)]
    for request, scores in zip(requests, model.score(*requests), strict=True):
        assert scores.bits == pytest.approx(expected_bits(model, request.context, typed), abs=0.01)
    assert (tokens_read(model) - before < 25) == (network != "sequential")
    model.unload()


def test_a_network_that_raises_gives_way_to_the_next(tiny_weights, monkeypatch):
    monkeypatch.setattr(CompiledNetwork, "forward", lambda self, batch: 1 / 0)
    assert engine.load(tiny_weights, 0, lambda nbytes, device: None).network.name == GENERAL


@pytest.mark.parametrize(("dtype", "worst"), [(torch.bfloat16, 0.1), (torch.float16, 0.02), (torch.float32, 0.001)])
@torch.inference_mode()
def test_the_precisions_that_a_gpu_tries(tiny_weights, dtype, worst):
    checkpoint = Checkpoint(tiny_weights.fetch())
    network = selection.load_in_floats(GeneralNetwork, dtype, CPU, checkpoint, lambda nbytes, device: None)
    assert network.allocate(1).dtype == dtype
    assert PriceCheck(checkpoint, list(range(2, 50))).error(network) < worst


def test_a_token_outside_the_vocabulary_is_refused(tiny):
    for request in Score([70], [258]), Score([-1], [70]):
        with pytest.raises(Refused, match="does not have"):
            tiny.score(request)


@pytest.mark.slow
def test_another_process_finds_the_kernels_compiled_and_keeps_to_its_threads(tiny):
    tiny.facts()
    program = (
        "from treadle.backends.engine.networks.compiled import jit, network; network.compile_kernels()\n"
        "with jit.thread_pool() as threads: print(threads, len(network.forward.stats.cache_hits))"
    )
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "1 1\n"
