"""What the computing processes and the command run. This module alone loads torch."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from treadle.sdk.compute import finish
from treadle.sdk.encoders import open_encoder
from treadle.sdk.errors import Refused
from treadle_quotes.science import answers, figures
from treadle_quotes.science.corpus import corpus_of, unit
from treadle_quotes.science.embeddings import Floats
from treadle_quotes.science.learner import learn, most_informative
from treadle_quotes.science.map_layout import lay_out
from treadle_quotes.science.model import Model
from treadle_quotes.science.model_file import dumps, loads
from treadle_quotes.science.records import Comparison, Guess, Judged, Method, Recipe, Report, Step, Trained
from treadle_quotes.science.texts import READ

AT_ONCE = 2000
LOADED_MODELS = 8
LOADED_ROWS = 200_000
QUESTIONS: dict[str, Any] = {
    each.__name__: each for each in (answers.answer, answers.guess, answers.suggest, answers.sounds_like)
}

_loaded: dict[str, Model] = {}
"""The least recently used first."""


def vectors_of(method: Method, texts: Sequence[str]) -> Floats:
    # GPT-2's states differ too little for bfloat16.
    encoder = open_encoder(method.weights, exact=method.name == "essay")
    if method.layer > (layers := encoder.model.config.num_hidden_layers):
        raise Refused(f"The model has {layers} layers, so choose one from 0 to {layers}.")
    # Naming a pooling gives the bare network's states, which are what stored versions were trained on.
    return encoder.embed([text[:READ] for text in texts], method.layer, method.pooling or encoder.pooling)


def embed(method: Method, texts: list[str]) -> bytes:
    return vectors_of(method, texts).astype("<f2").tobytes()


def train(
    method: Method, quotes: list[tuple[int, str, str]], vectors: bytes, earlier: Recipe | None
) -> Generator[Step, None, Trained]:
    corpus = corpus_of(quotes, unit(np.frombuffer(vectors, "<f2").reshape(len(quotes), -1)))
    model = yield from learn(corpus, method, earlier)
    return Trained(dumps(model), model.recipe, corpus.labels, len(corpus.labelled), most_informative(model))


def model_of(method: Method, texts: list[str], labels: list[str]) -> Model:
    """All of training in one call, for the command and for notebooks."""
    quotes = [(row, text, label) for row, (text, label) in enumerate(zip(texts, labels, strict=True)) if label]
    return finish(learn(corpus_of(quotes, vectors_of(method, [text for _, text, _ in quotes])), method))


def guesses_of(model: Model, texts: list[str]) -> Iterator[list[Guess]]:
    for at in range(0, len(texts), AT_ONCE):
        yield answers.guess(model, partial(vectors_of, model.method), texts[at : at + AT_ONCE])


def query(key: str, file: bytes | None, question: str, *args: Any) -> Any:
    """Run one of `QUESTIONS` on a saved model. Returns None if the model is not loaded and `file` was not given."""
    model = _loaded.pop(key, None) or (loads(file) if file else None)
    if not model:
        return None
    while (
        len(_loaded) >= LOADED_MODELS or sum(len(each.corpus.ids) for each in [*_loaded.values(), model]) > LOADED_ROWS
    ):
        del _loaded[next(iter(_loaded))]
    _loaded[key] = model
    return QUESTIONS[question](model, partial(vectors_of, model.method), *args)


def classify(file: bytes, texts: list[str]) -> Iterator[list[Guess]]:
    return guesses_of(loads(file), texts)


def measure(file: bytes) -> tuple[Report | None, list[Judged]]:
    return figures.measure(loads(file))


def draw(file: bytes) -> bytes:
    corpus = loads(file).corpus
    return lay_out(corpus.ids[corpus.mapped], corpus.vectors[corpus.mapped])


def compare(file: bytes, other: Method) -> Comparison | None:
    return figures.compare(loads(file), other, partial(_cached_vectors, other))


_compared: dict[tuple[Method, str], Floats] = {}


def _cached_vectors(method: Method, texts: list[str]) -> Floats:
    """Keeps the last call's vectors, because the comparison is repeated on mostly the same texts while people label."""
    known = {text: _compared[method, text] for text in texts if (method, text) in _compared}
    if new := [text for text in texts if text not in known]:
        known |= zip(new, vectors_of(method, new), strict=True)
    _compared.clear()
    _compared.update({(method, text): vector for text, vector in known.items()})
    return np.stack([known[text] for text in texts])
