"""The formulas for bits, and autocomplete. Importing this loads neither Django nor torch."""

from treadle_curation.science.autocomplete import suggest
from treadle_curation.science.bits import choosing, unpaid
from treadle_curation.science.spans import without_trailing_spaces

__all__ = ["choosing", "suggest", "unpaid", "without_trailing_spaces"]
