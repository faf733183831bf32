import io
import string
from importlib.resources import files

import pytest
from PIL import Image

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.compute import finish
from treadle.sdk.language import Weights, named
from treadle_coiner.models import Word
from treadle_coiner.science.meanings import read_meaning
from treadle_coiner.science.requests import CRITIC, ENCODER, Controls, Models
from treadle_coiner.searches.encoders import cache_folder

GUILT = "the guilt of owning books you have never read"
DECOYS = ["tablify", "cloudance", "marchery", "pencilous"]
PLANTED = {"red": "ember", "blue": "ocean"}
"""The word that the tiny CLIP sees in a picture of each colour."""


def add_word(project, person, word, **fields):
    defaults = {"part": "noun", "definition": f"what {word} means", "ipa": "ə", "fit": 0.5, "decoys": DECOYS}
    defaults |= {"pieces": [{"text": word[:4], "source": word[:5]}, {"text": word[4:], "source": ""}], "kept": True}
    return Word.objects.create(project=project, created_by=person.user, word=word, **defaults | fields)


def picture(colour="red", size=(64, 48), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def coined(meaning, space=None, picture_model=None, taste=None, suggestions=(), spare=0, **controls):
    from treadle_coiner.science.coinage import coin

    meaning = read_meaning(meaning) if isinstance(meaning, str) else meaning
    critic = None if space or picture_model else named(CRITIC)
    models = Models(space or named(ENCODER), cache_folder(), critic, picture_model)
    return finish(coin(models, meaning, Controls(**controls), taste, suggestions, spare))


def photograph():
    """A pagoda by a lake, which comes with scikit-learn."""
    return (files("sklearn.datasets.images") / "china.jpg").read_bytes()


@pytest.fixture
def install(install):
    """Without the large stock models, which would propose words if this machine happens to have them."""
    CatalogueModel.objects.filter(name__contains="1.7B").update(retired=True)


@pytest.fixture(scope="session")
def clip_weights(tmp_path_factory):
    """A random CLIP over letters, whose last layer for pictures is solved so that they land on `PLANTED`."""
    import torch
    from transformers import CLIPConfig, CLIPImageProcessorPil, CLIPModel, CLIPTokenizer

    folder = tmp_path_factory.getbasetemp() / "clip"
    symbols = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase)]
    merges = [("e", "m"), ("e", "r</w>"), ("o", "c"), ("a", "n</w>")]
    symbols += [*map("".join, merges), "<|startoftext|>", "<|endoftext|>"]
    tokenizer = CLIPTokenizer(vocab={symbol: at for at, symbol in enumerate(symbols)}, merges=merges)
    pixels = CLIPImageProcessorPil(size={"shortest_edge": 16}, crop_size={"height": 16, "width": 16})
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"bos_token_id": len(symbols) - 2, "eos_token_id": len(symbols) - 1, "pad_token_id": len(symbols) - 1}
    torch.manual_seed(0)
    model = CLIPModel(
        CLIPConfig(
            text_config=shape | ends | {"vocab_size": len(symbols), "initializer_factor": 3.0},
            vision_config=shape | {"image_size": 16, "patch_size": 8},
            projection_dim=32,
        )
    ).requires_grad_(False)
    images = [Image.new("RGB", (16, 16), colour) for colour in PLANTED]
    seen = model.vision_model(**pixels(images=images, return_tensors="pt")).pooler_output
    said = model.get_text_features(**tokenizer(list(PLANTED.values()), padding=True, return_tensors="pt")).pooler_output
    model.visual_projection.weight.copy_((torch.linalg.pinv(seen) @ said).T)
    for part in (model, tokenizer, pixels):
        part.save_pretrained(folder)
    return Weights(str(folder))


@pytest.fixture
def clip(install, clip_weights):
    CatalogueModel.objects.filter(kind="clip").delete()
    return CatalogueModel.objects.create(name="tiny-clip", kind="clip", source=clip_weights.source)


@pytest.fixture
def base(project):
    return f"coiner/projects/{project.pk}"
