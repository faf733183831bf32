from dataclasses import replace

import pytest

from tests.support.site import eventually
from tests.support.tiny_model import save_tiny_model
from treadle.catalogue.handles import loaded_models
from treadle.catalogue.token_meter import Meter, metered_by
from treadle.sdk.language import Draw, LanguageModel, Sampler, Stop


@pytest.fixture(autouse=True)
def switched_on(monkeypatch):
    monkeypatch.setenv("TREADLE_DRAW_AHEAD", "on")


def status_of(model):
    return next((status for status in loaded_models() if status["weights"] == model.weights), None)


def ids_of(drafts):
    return [[token.id for token in draft] for draft in drafts]


def test_what_was_drawn_ahead_is_the_same_draw_and_is_counted_only_when_asked_for(tmp_path):
    model, meter = LanguageModel(save_tiny_model(tmp_path), name="tiny"), Meter()
    request = Draw(model.ids("Once upon"), [b"a"], Stop(5), Sampler(mask_end=True))
    model.draw_ahead(request)
    assert status_of(model) is None  # It loads no model.

    model.facts()
    with metered_by(meter):
        model.draw_ahead(request)
        # The cache gains the prompt's 9 tokens when they are read, and the draft's when it is finished.
        assert eventually(lambda: status_of(model)["cache_bytes"] > 9 * 256)
        assert not meter.totals()
        ahead = model.draw(replace(request, begun=[[]]))
    assert meter.totals() == {"tiny": len(ahead[0])}
    assert status_of(model)["tokens_read"] == 0
    assert ids_of(model.draw(request)) == ids_of(ahead)
    assert status_of(model)["tokens_read"] > 0


def test_only_an_equal_draw_gets_it_and_an_unfinished_one_is_taken_over(tiny):
    request = Draw(tiny.ids("Twice"), [b"a", b"b"], Stop(200), Sampler(mask_end=True))
    others = [replace(request, seeds=[b"c", b"d"]), replace(request, sampler=Sampler(0.5, mask_end=True))]
    expected = [ids_of(tiny.draw(each)) for each in [*others, request]]
    tiny.draw_ahead(request)
    assert [ids_of(tiny.draw(each)) for each in [*others, request]] == expected
