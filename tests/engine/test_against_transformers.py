"""The engine gives what plain transformers gives: cold and warm, alone and in a batch, on either network."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.engine import reference
from tests.support.tiny_model import save_tiny_model
from treadle.catalogue.handles import loaded_models
from treadle.sdk.language import Draw, LanguageModel, Peek, Sampler, Score, Stop, named

CLOSE = 0.05
STORY = "On the morning of the flood, the baker carried her ovens up the hill, one brick at a time. " * 8


@pytest.fixture(
    scope="module",
    params=[*(pytest.param(name, marks=pytest.mark.model) for name in ("SmolLM2-135M", "gpt2")), "tiny gpt_neox"],
)
def model(request, tmp_path_factory):
    if not request.param.startswith("tiny"):
        return LanguageModel(named(request.param))
    return LanguageModel(save_tiny_model(tmp_path_factory.mktemp("model"), request.param.split()[1]))


def ids_of(draft):
    return [token.id for token in draft]


def check_draw(model, request):
    drafts = model.draw(request)
    for seed, draft in zip(request.seeds, drafts, strict=True):
        if draft:
            expected = reference.bits(model.weights, request.context, ids_of(draft))
            assert [token.bits for token in draft] == pytest.approx(expected, abs=CLOSE)
            assert reference.worst_margin(model.weights, request.context, ids_of(draft), seed) < CLOSE
    assert any(drafts)
    return drafts


def tokens_read(model):
    return next(status["tokens_read"] for status in loaded_models() if status["weights"] == model.weights)


def test_drafts_match_cold_then_warm_then_a_step_further(model):
    context = model.ids(STORY, opening=True)[:140]
    request = Draw(context, [b"a", b"b", b"c"], Stop(8))
    cold = check_draw(model, request)
    assert list(map(ids_of, check_draw(model, request))) == list(map(ids_of, cold))
    check_draw(model, Draw(context + ids_of(cold[1]), [b"d", b"e"], Stop(6)))
    check_draw(model, Draw(context[:70] + model.ids(" But"), [b"f"], Stop(6)))


def test_a_mixed_batch_matches(model):
    contexts = [model.ids(text, opening=True) for text in ("", "Dear sir,", "1, 2, 3,", STORY[5:250])]
    typed = model.ids(" and then the roof gave way")
    with ThreadPoolExecutor(6) as threads:
        draws = [
            Draw(context, [bytes([i, j]) for j in range(i + 1)], Stop(9 - i)) for i, context in enumerate(contexts)
        ]
        drawn = [threads.submit(model.draw, request) for request in draws]
        scores = model.score(*(Score(context, typed, Sampler(temperature=0.7)) for context in contexts))
    for request, drafts, scored in zip(draws, drawn, scores, strict=True):
        expected = reference.bits(model.weights, request.context, typed, 0.7)
        assert scored.bits == pytest.approx(expected, abs=CLOSE / 0.7)  # The temperature divides a logit's error too.
        assert list(map(ids_of, drafts.result())) == list(map(ids_of, check_draw(model, request)))


def test_alternatives_are_the_likeliest_tokens_after_each_branch(model):
    context, branches = model.ids("The capital of", opening=True), [[], model.ids(" France"), model.ids(" Peru is")]
    for branch, found in zip(branches, model.peek(Peek(context, branches, top=4)), strict=True):
        best = reference.log_probabilities(model.weights, context + branch, [0])[0].topk(4)
        assert [each.bits for each in found] == pytest.approx((best.values * -1.442695).tolist(), abs=CLOSE)
        assert found[0].id == best.indices[0]


def test_the_stock_models_get_the_compiled_network(model):
    assert (model.facts().network == "compiled") == (reference.model(model.weights).config.model_type != "gpt_neox")


def test_a_prefix_is_read_once_for_all_drafts_and_reused_by_the_next_step(tmp_path):
    tiny = LanguageModel(save_tiny_model(tmp_path))  # With an empty cache.
    context, sampler = tiny.ids("A prefix that is read only once. " * 6), Sampler(mask_end=True)
    tiny.facts()
    before = tokens_read(tiny)
    drafts = tiny.draw(Draw(context, [b"a", b"b", b"c", b"d"], Stop(10), sampler))
    assert tokens_read(tiny) - before == len(context) + sum(len(draft) - 1 for draft in drafts)
    before = tokens_read(tiny)
    [draft] = tiny.draw(Draw(context + ids_of(drafts[2]), [b"e"], Stop(10), sampler))
    assert tokens_read(tiny) - before == len(draft)


@pytest.mark.parametrize("architecture", ["llama", "gpt_neox"])
def test_past_the_window_drawing_and_pricing_see_the_same_context(tmp_path, architecture):
    model = LanguageModel(save_tiny_model(tmp_path, architecture, max_position_embeddings=16))
    context = model.ids("Fourteen bytes")
    for draft in model.draw(Draw(context, [b"a", b"b"], Stop(30), Sampler(mask_end=True))):
        text = context + ids_of(draft)
        # A window of 16 moves by 4: position 17 sees from 4, position 21 from 8, and so on.
        starts = [0] * 17 + [start for start in range(4, 40, 4) for _ in range(4)]
        expected = [reference.bits(model.weights, text[starts[at] : at], [text[at]])[0] for at in range(14, len(text))]
        assert [token.bits for token in draft] == pytest.approx(expected, abs=CLOSE)
        assert model.score(Score(context, ids_of(draft)))[0].bits == pytest.approx(expected, abs=CLOSE)
