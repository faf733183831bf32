"""A model as one safetensors file: plain arrays and JSON, which no library upgrade can break."""

import json
from dataclasses import asdict
from importlib.metadata import version

import numpy as np
from safetensors.numpy import load, save
from scipy.sparse import csr_array

from treadle.sdk.errors import Refused
from treadle_quotes.science import embeddings, ngrams
from treadle_quotes.science.corpus import HELD_OUT, PARTS, Corpus, unit
from treadle_quotes.science.model import Members, Model
from treadle_quotes.science.ngrams import BUCKETS
from treadle_quotes.science.records import Method, Recipe
from treadle_quotes.science.texts import READ

FORMAT = 1
SETTINGS = {
    "characters_read": READ,
    "parts": PARTS,
    "held_out_parts": HELD_OUT,
    "seed": embeddings.SEED,
    "ridge_penalty": embeddings.RIDGE,
    "kernel_sharpness": embeddings.SHARPNESS,
    "kernel_length_weight": embeddings.SIZE,
    "logistic_c": embeddings.FREEDOM,
    "ngram_buckets": BUCKETS,
    "ngram_smoothing": ngrams.SMOOTHING,
}
"""The fixed settings of training, recorded so that a version can be reproduced."""


def dumps(model: Model) -> bytes:
    corpus, members = model.corpus, model.members
    about = {
        "format": "treadle-quotes",
        "version": FORMAT,
        "treadle": version("treadle"),
        "settings": SETTINGS,
        "method": asdict(model.method),
        "recipe": asdict(model.recipe),
        "labels": corpus.labels,
        "texts": corpus.texts,
        "wording": list(members.wording),
    }
    arrays = {
        "about": np.frombuffer(json.dumps(about, ensure_ascii=False).encode(), np.uint8),
        "ids": corpus.ids,
        "truth": corpus.truth,
        "vectors": corpus.vectors.astype(np.float16),
        "rows": members.rows,
        "landmarks": members.landmarks,
        "coefficients": members.coefficients,
        "logistic": members.logistic,
    }
    for kind, weights in members.wording.items():
        cells = weights.tocoo()
        arrays |= {f"{kind}.places": np.array(cells.coords, np.int32), f"{kind}.weights": cells.data}
    return bytes(save({name: np.ascontiguousarray(values) for name, values in arrays.items()}))


def loads(file: bytes) -> Model:
    arrays = load(file)
    about = json.loads(arrays["about"].tobytes())
    if about["version"] > FORMAT:
        raise Refused("This version was trained by a newer Treadle. Upgrade, or train again.", 409)
    corpus = Corpus(arrays["ids"], about["texts"], about["labels"], arrays["truth"], unit(arrays["vectors"]))
    wording = {
        kind: csr_array((arrays[f"{kind}.weights"], tuple(arrays[f"{kind}.places"])), (BUCKETS, len(corpus.labels)))
        for kind in about["wording"]
    }
    recipe = Recipe(**about["recipe"])
    learnt = arrays["landmarks"], arrays["coefficients"], arrays["logistic"]
    members = Members(corpus, arrays["rows"], recipe.k, *learnt, wording)
    return Model(Method(**about["method"]), recipe, members)
