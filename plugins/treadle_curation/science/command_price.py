"""The price of a single edit outside any tree, for the `price` command."""

from treadle.sdk.language import LanguageModel, Score
from treadle_curation.science.bits import unpaid, writing
from treadle_curation.science.spans import without_trailing_spaces


def price_edit(model: LanguageModel, before: str, typed: str, replacing: str = "", kept: str = "") -> float:
    """The model drew `replacing` and then `kept` after `before`, and someone put `typed` in place of `replacing`."""
    before, spaces = without_trailing_spaces(before)
    typed = spaces + typed if typed else ""
    context, kept_ids = model.ids(before, opening=True), model.ids(kept)
    typed_ids = model.ids(typed if kept else without_trailing_spaces(typed)[0])
    final, drawn = model.score(Score(context, typed_ids + kept_ids), Score(context + model.ids(replacing), kept_ids))
    return writing([unpaid(final.bits, drawn.bits)])
