import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from treadle.sdk.encoders import open_encoder
from treadle.sdk.language import embed, named

pytestmark = pytest.mark.model


def test_embeddings_are_the_mean_of_each_text_alone():
    weights, texts = (
        named("all-MiniLM-L6-v2"),
        ["A much longer sentence about weaving, looms and thread.", "Hi", "", "Hi"],
    )
    model, tokenizer = AutoModel.from_pretrained(weights.fetch()), AutoTokenizer.from_pretrained(weights.fetch())
    for text, vector in zip(texts, embed(weights, texts), strict=True):
        expected = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0).detach()
        assert float(torch.tensor(vector) @ expected / expected.norm()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("layer, pooling", [(-1, "mean"), (3, "last"), (0, "first")])
def test_hidden_states_ignore_padding(layer, pooling):
    weights, texts = named("distilgpt2"), ["I could outrun a centaur, or so they say.", "Moot loot"]
    encoder, tokenizer = open_encoder(weights, exact=True), AutoTokenizer.from_pretrained(weights.fetch())
    for text, vector in zip(texts, encoder.embed(texts, layer, pooling), strict=True):
        [states] = encoder.model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[layer]
        expected = {"mean": states.mean(0), "last": states[-1], "first": states[0]}[pooling]
        assert vector == pytest.approx((expected / expected.norm()).numpy(), abs=1e-5)
