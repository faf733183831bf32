import string

import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, LayerNorm, Normalize, Pooling, Transformer
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel, BertTokenizer

from treadle.sdk.encoders import open_encoder
from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights, embed, named

pytestmark = pytest.mark.model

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


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """A random BERT over single letters, which tells capitals apart."""
    folder = tmp_path_factory.mktemp("network")
    letters = [*string.ascii_letters, *(f"##{letter}" for letter in string.ascii_letters), ":"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    BertTokenizer({token: at for at, token in enumerate(tokens)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), initializer_range=0.5, **shape)).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("name", "after", "options", "prefix"),
    [
        ("cls", [Pooling(16, "cls")], {}, None),
        ("joined", [Pooling(16, ("max", "mean_sqrt_len_tokens", "weightedmean", "lasttoken", "mean"))], {}, None),
        ("dense", [Pooling(16), Dense(16, 8), Normalize(), Dense(8, 4, False, torch.nn.Identity())], {}, None),
        ("prompted", [Pooling(16)], {"prompts": {"sts": "same: "}, "default_prompt_name": "sts"}, None),
        ("e5-small-v2", [Pooling(16)], {}, "query: "),
    ],
)
def test_vectors_agree_with_sentence_transformers(network, tmp_path, name, after, options, prefix):
    library, texts = SentenceTransformer(modules=[Transformer(network), *after], **options), ["Warp and weft", "Hi"]
    library.save(str(tmp_path / name), create_model_card=False)
    ours = open_encoder(Weights(str(tmp_path / name)), exact=True).embed(texts)
    assert ours == pytest.approx(library.encode(texts, prompt=prefix, normalize_embeddings=True), abs=1e-5)


def test_an_encoder_with_other_modules_is_refused_by_name(network, tmp_path):
    library = SentenceTransformer(modules=[Transformer(network), Pooling(16), LayerNorm(16)])
    library.save(str(tmp_path / "odd"), create_model_card=False)
    with pytest.raises(Refused, match=r"odd could not be loaded.*LayerNorm"):
        open_encoder(Weights(str(tmp_path / "odd")))
